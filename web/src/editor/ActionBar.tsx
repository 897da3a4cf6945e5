import { useClasses } from "../api/queries";
import { useStatus } from "../api/status";
import type { ImageCard } from "../api/types";
import { isPrelabel } from "../images/prelabels";
import { count } from "../ui/format";
import { useKeys } from "../ui/useKeys";
import type { Verdict } from "./labelling";
import type { Editing } from "./reducer";

interface Props {
  card: ImageCard;
  opened: ImageCard;
  editing: Editing;
  /** Whether the picture is on the screen. Nobody can vouch for one that they haven't seen. */
  visible: boolean;
  onDecide: (verdict: Verdict) => void;
}

function useHint({ card, opened, editing }: Props) {
  const { model } = useStatus();
  const unchecked = useClasses().filter(({ id }) => opened.unchecked.includes(id));
  if (unchecked.length)
    return `Check this image for: ${unchecked.map(({ name }) => name).join(", ")}.`;
  if (editing.boxes.some(isPrelabel))
    return "Dashed boxes are the model’s. Click one to fix or delete it.";
  if (opened.state === "done") return "This image is done. Corrections save themselves.";
  if (editing.boxes.length) return "Finish when every object has its box.";
  const expected =
    model && card.model_version === null && card.state === "unlabeled" && card.split !== "test";
  return expected
    ? "Pre-labels are on their way. You can start drawing."
    : "Drag to draw a box around each object.";
}

export function ActionBar(props: Props) {
  const { opened, editing, visible, onDecide } = props;
  const prelabels = editing.boxes.filter(isPrelabel).length;
  const ready = visible && !editing.drag && !editing.unnamed;
  const allowed: Record<Verdict, boolean> = {
    // An Enter that comes ahead of the pre-labels must not call the image empty.
    accept: ready && (editing.boxes.length > 0 || opened.state === "done"),
    nothing: ready,
    skip: true,
  };
  const key = (verdict: Verdict) => (event: KeyboardEvent) => {
    if (allowed[verdict] && !event.repeat) onDecide(verdict);
  };
  useKeys({ enter: key("accept"), e: key("nothing"), s: key("skip") });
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
