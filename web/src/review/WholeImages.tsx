import { CircleCheck, Hand, PencilRuler } from "lucide-react";
import { useState } from "react";
import { answer, api, fileUrl } from "../api/client";
import type { WholeImage } from "../api/review";
import { visitEditor } from "../navigation/place";
import { Empty } from "../ui/Empty";
import { count, number } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { once, useKeys } from "../ui/useKeys";
import { Boxed } from "./Boxed";
import { Sheet, useTileScale } from "./Sheet";
import { takeStep, tell } from "./steps";
import { useLayout } from "./useLayout";
import { type Page, usePages } from "./usePages";

const TILE = 270;

/** “Anything missed?” With `held`, the images that were held back from it. */
export function WholeImages({ held }: { held: boolean }) {
  const layout = useLayout(TILE * useTileScale(), (width) => 0.6 * width + 20);
  const [holds, setHolds] = useState<Record<number, boolean>>({});
  const [finishing, setFinishing] = useState<Page<WholeImage>>();
  const pages = usePages<WholeImage>({
    size: layout.size,
    async load(offset, limit) {
      const params = { query: { offset, limit, held_back: held } };
      const { images, total } = await answer(api.GET("/api/review/images", { params }));
      return { items: images, total };
    },
    pictureOf: ({ id }) => fileUrl(id),
    onTurn: () => setHolds({}),
  });
  const { page } = pages;
  const items = page?.items ?? [];
  const isHeld = ({ id }: WholeImage) => holds[id] ?? held;
  const passed = items.filter((image) => !isHeld(image));

  async function hold({ id }: WholeImage, wanted: boolean) {
    const show = (value: boolean) => setHolds((old) => ({ ...old, [id]: value }));
    async function send(value: boolean) {
      try {
        await answer(api.POST("/api/review/hold", { body: { ids: [id], held: value } }));
      } catch (error) {
        show(!value);
        throw error;
      }
      show(value);
      return value ? "Held back for the editor." : "No longer held back.";
    }
    // At once, so that an Enter right after the click spares the image.
    show(wanted);
    await takeStep(async () => ({ text: await send(wanted), undo: () => send(!wanted) }));
  }

  async function finish() {
    if (!page || page === finishing || !passed.length) return;
    if (!layout.isVisible()) return tell("The pictures are still loading.");
    setFinishing(page);
    const seen = passed.map(({ id, revision }) => ({ id, revision }));
    await takeStep(async () => {
      const { changed, left } = await answer(api.POST("/api/review/finish", { body: { seen } }));
      async function undo() {
        const back = await answer(api.POST("/api/bulk/undo", { body: { changed } }));
        pages.restore();
        return `${count(back.changed.length, "image")} no longer done.`;
      }
      const rest = left ? ` ${number(left)} had changed meanwhile.` : "";
      return { text: `${count(changed.length, "image")} done.${rest}`, undo };
    });
    await pages.turn(page.offset + (held ? items.length - passed.length : 0));
  }

  useKeys({ enter: once(finish) });
  return (
    <Sheet
      heading={
        <>
          <h2>{held ? "Held back" : "Anything missed?"}</h2>
          <span className="muted clip">
            {held
              ? "Add what is missing in the editor, or click an image to release it."
              : "Click an image that lacks a box, to hold it back."}
          </span>
        </>
      }
      pages={pages}
      layout={layout}
      nextOffset={(page?.offset ?? 0) + items.filter((image) => isHeld(image) === held).length}
      empty={
        <Empty icon={CircleCheck} title={held ? "No image is held back" : "No image waits"}>
          {!held && "An image comes here once each of its objects has a verdict."}
        </Empty>
      }
      actions={
        held && (
          <button
            onClick={() =>
              visitEditor(
                items[0]!.id,
                items.map(({ id }) => id),
              )
            }
          >
            <PencilRuler /> Open these in the editor
          </button>
        )
      }
      primary={
        <button className="primary" disabled={!passed.length} onClick={() => void finish()}>
          Nothing missed: finish {count(passed.length, "image")} <kbd>Enter</kbd>
        </button>
      }
    >
      <ul className="fill sheet-tiles" style={layout.style} aria-label="Images">
        {items.map((image) => (
          <li key={image.id} className="whole-tile">
            <button
              className="thumbnail"
              aria-label={`Hold back ${image.name}`}
              aria-pressed={isHeld(image)}
              onClick={() => void hold(image, !isHeld(image))}
            >
              <Boxed src={fileUrl(image.id)} size={image} boxes={image.boxes} />
            </button>
            {isHeld(image) && (
              <span className="mark unsure">
                <Hand /> Held back
              </span>
            )}
            <span className="row">
              <span className="grow clip">{image.name}</span>
              <span className="muted">
                {image.boxes.length ? count(image.boxes.length, "box", "boxes") : "no box"}
                {image.other > 0 && `, ${number(image.other)} other`}
              </span>
              <IconButton
                icon={PencilRuler}
                label={`Open ${image.name} in the editor`}
                onClick={() => visitEditor(image.id, [image.id])}
              />
            </span>
          </li>
        ))}
      </ul>
    </Sheet>
  );
}
