import { useClasses } from "../api/queries";
import { useStatus } from "../api/status";
import type { ImageCard } from "../api/types";
import { isPrelabel } from "../images/prelabels";
import { count } from "../ui/format";
import { useKeys } from "../ui/useKeys";
import { type Editing, isDrawing, visibleBoxes } from "./editing";
import type { Verdict } from "./labelling";
import { type Pen, POINTS } from "./pointer";

interface Props {
  card: ImageCard;
  opened: ImageCard;
  editing: Editing;
  pen: Pen;
  /** Whether the picture is on the screen. Nobody can vouch for one that they haven't seen. */
  visible: boolean;
  onDecide: (verdict: Verdict) => void;
}

function useHint({ card, opened, editing, pen }: Props) {
  const { model } = useStatus();
  const unchecked = useClasses().filter(({ id }) => opened.unchecked.includes(id));
  if (pen.tool !== "snap") {
    const what =
      pen.tool === "corners" ? "two opposite corners" : "top, bottom, leftmost and rightmost point";
    return `Click the object’s ${what}: ${editing.points?.length ?? 0} of ${POINTS[pen.tool]}.`;
  }
  if (editing.snap?.options[1]) return "Not the box you meant? Click again for another.";
  if (unchecked.length)
    return `Check this image for: ${unchecked.map(({ name }) => name).join(", ")}.`;
  if (opened.state === "done") return "This image is done. Corrections save themselves.";
  if (opened.vouched && !editing.sieve.hidden)
    return "The model labelled this image. Fix what is wrong; finishing makes the labels yours.";
  if (editing.sieve.hidden) return "Pre-labels are hidden, and finishing leaves them out.";
  if (visibleBoxes(editing).some(isPrelabel))
    return "Dashed boxes are the model’s. Click one to fix it, or point at it and press Delete.";
  if (editing.shown.length) return "Finish when every object has its box.";
  if (pen.candidates.length) return "Click an object, or drag a box around it.";
  const expected =
    model && card.model_version === null && card.state === "unlabeled" && card.split !== "test";
  return expected
    ? "Pre-labels are on their way. You can start drawing."
    : "Drag to draw a box around each object.";
}

export function ActionBar(props: Props) {
  const { opened, editing, visible, onDecide } = props;
  const prelabels = visibleBoxes(editing).filter(isPrelabel).length;
  const ready = visible && !isDrawing(editing);
  const allowed: Record<Verdict, boolean> = {
    // An Enter that comes ahead of the pre-labels must not call the image empty.
    accept: ready && (editing.shown.length > 0 || opened.state === "done"),
    nothing: ready,
    skip: true,
  };
  const key = (verdict: Verdict) => (event: KeyboardEvent) => {
    if (allowed[verdict] && !event.repeat) onDecide(verdict);
  };
  useKeys({
    enter: key("accept"),
    "mod+enter": key("accept"),
    e: key("nothing"),
    s: key("skip"),
    "mod+ ": key("skip"),
  });
  return (
    <div className="action-bar row">
      <p className="grow clip muted">{useHint(props)}</p>
      <button onClick={() => onDecide("skip")}>
        Skip <kbd aria-hidden>S</kbd>
      </button>
      <button disabled={!allowed.nothing} onClick={() => onDecide("nothing")}>
        Nothing here <kbd aria-hidden>E</kbd>
      </button>
      <button className="primary" disabled={!allowed.accept} onClick={() => onDecide("accept")}>
        {prelabels ? `Accept ${count(prelabels, "pre-label")}` : "Finish image"}{" "}
        <kbd aria-hidden>Enter</kbd>
      </button>
    </div>
  );
}
