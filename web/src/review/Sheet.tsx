import { ChevronLeft, ChevronRight, Keyboard, TriangleAlert, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { recall, remember } from "../navigation/memory";
import { Empty } from "../ui/Empty";
import { number } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { useKeys } from "../ui/useKeys";
import { ReviewKeys } from "./ReviewKeys";
import { undoStep, useSteps } from "./steps";
import type { useLayout } from "./useLayout";
import type { usePages } from "./usePages";

const SCALES = { Small: 0.75, Medium: 1, Large: 1.5 };

export const useTileScale = create(() => recall("review scale", 1));
useTileScale.subscribe((scale) => remember("review scale", scale));

interface Props {
  heading: ReactNode;
  pages: Omit<ReturnType<typeof usePages<unknown>>, "restore">;
  layout: ReturnType<typeof useLayout>;
  nextOffset: number;
  empty: ReactNode;
  actions?: ReactNode;
  /** Shown in place of the latest news. */
  note?: ReactNode;
  primary: ReactNode;
  children: ReactNode;
}

/** The frame around a page of tiles: paging above, and what the keys do below. */
export function Sheet({ heading, pages, layout, nextOffset, ...parts }: Props) {
  const { page, error, ahead, turn } = pages;
  const { undoable, news, failed } = useSteps();
  const scale = useTileScale();
  const [showKeys, setShowKeys] = useState(false);
  const end = page ? page.offset + page.items.length : 0;
  const previous = () => page?.offset && void turn(Math.max(0, page.offset - layout.size));
  const next = () => page && end < page.total && void turn(nextOffset);
  useKeys({
    d: previous,
    f: next,
    pageup: previous,
    pagedown: next,
    "mod+z": undoStep,
    "?": () => setShowKeys(true),
  });
  return (
    <section className="sheet" aria-label="Review">
      <div className="sheet-bar row">
        <div className="grow row">{heading}</div>
        <select
          aria-label="Size of the pictures"
          value={scale}
          onChange={({ target }) => {
            useTileScale.setState(Number(target.value), true);
            target.blur();
          }}
        >
          {Object.entries(SCALES).map(([name, value]) => (
            <option key={name} value={value}>
              {name}
            </option>
          ))}
        </select>
        <IconButton
          icon={ChevronLeft}
          label="Previous page (D)"
          disabled={!page?.offset}
          onClick={previous}
        />
        {page && end > 0 && (
          <span className="muted place">
            {number(page.offset + 1)}–{number(end)} of {number(page.total)}
          </span>
        )}
        <IconButton
          icon={ChevronRight}
          label="Next page (F)"
          disabled={!page || end >= page.total}
          onClick={next}
        />
        <IconButton
          icon={Undo2}
          label="Undo (Ctrl+Z)"
          disabled={!undoable.length}
          onClick={() => void undoStep()}
        />
        <IconButton icon={Keyboard} label="Keys (?)" onClick={() => setShowKeys(true)} />
      </div>
      <div ref={layout.attach} className="sheet-room">
        {error ? (
          <Empty icon={TriangleAlert} title="Can’t show this page">
            {error.message}
            <button onClick={() => void turn(page?.offset ?? 0)}>Try again</button>
          </Empty>
        ) : !page ? (
          <Empty title="Loading" />
        ) : page.items.length ? (
          parts.children
        ) : (
          parts.empty
        )}
      </div>
      <div className="sheet-bar sheet-actions row">
        {end > 0 && parts.actions}
        <output
          className={`grow clip ${failed ? "danger" : "muted"}`}
          aria-label="Last verdict"
          title={news}
        >
          {(!failed && parts.note) || news}
        </output>
        {end > 0 && parts.primary}
      </div>
      {ahead.map((url) => (
        <img key={url} src={url} alt="" fetchPriority="low" hidden />
      ))}
      {showKeys && <ReviewKeys onClose={() => setShowKeys(false)} />}
    </section>
  );
}
