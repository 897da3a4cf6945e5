import { PencilRuler, ScanSearch } from "lucide-react";
import { createContext, use } from "react";
import { createPortal } from "react-dom";
import { useCard } from "../api/cards";
import { thumbnailUrl } from "../api/client";
import type { ObjectCard } from "../api/review";
import { visitEditor } from "../navigation/place";
import { percent } from "../ui/format";
import { Problem } from "../ui/Problem";
import { useKeys } from "../ui/useKeys";
import { Boxed } from "./Boxed";
import { useFindMore } from "./useFindMore";

/** Where in the sidebar the inspector shows. */
export const InspectorSlot = createContext<HTMLElement | null>(null);

const SOURCES = { words: "a word", examples: "examples", model: "the model" };

/** The object under the cursor, in its whole image. */
export function Inspector({ object }: { object: ObjectCard }) {
  const slot = use(InspectorSlot);
  const card = useCard(object.image_id).data;
  const finding = useFindMore();
  const findMore = () => finding.mutate(object);
  const edit = () => visitEditor(object.image_id, [object.image_id]);
  useKeys({ m: findMore, e: edit });
  return (
    slot &&
    createPortal(
      <section className="section inspector" aria-label="Object">
        <span className="thumbnail">
          {card && <Boxed src={thumbnailUrl(card.id)} size={card} boxes={[object]} />}
        </span>
        <span className="clip" title={object.image}>
          {object.image}
        </span>
        <span className="muted clip">
          From {object.word ? `“${object.word}”` : SOURCES[object.source]}
          {object.similarity !== null && `, ${percent(object.similarity)} similar`}
        </span>
        <span className="row">
          <button className="grow" onClick={findMore}>
            <ScanSearch /> Find more <kbd>M</kbd>
          </button>
          <button onClick={edit}>
            <PencilRuler /> Edit <kbd>E</kbd>
          </button>
        </span>
        <Problem error={finding.error} />
      </section>,
      slot,
    )
  );
}
