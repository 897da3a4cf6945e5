import type { ImageCard, Labelling } from "../api/types";
import { isPrelabel } from "../images/prelabels";
import type { Editing } from "./editing";
import { sifted } from "./sieve";

export type Verdict = "accept" | "nothing" | "skip";

/** What is saved when the person is through with an image. Nothing out of sight is accepted. */
export function finished(verdict: Verdict, editing: Editing): Labelling {
  const boxes = sifted(editing.boxes, editing.sieve);
  if (verdict === "skip")
    return { state: "skipped", boxes: boxes.filter((box) => !isPrelabel(box)) };
  if (verdict === "nothing") return { state: "done", boxes: boxes.filter((box) => box.ignore) };
  return {
    state: "done",
    boxes: boxes.map((box) => (isPrelabel(box) ? { ...box, origin: "accepted" } : box)),
  };
}

/**
 * What is saved after each edit. A draft keeps its pre-labels, so that it reopens as it was left.
 * A correction to a done image leaves it done, or it would drop out of the data set unnoticed.
 */
export function inProgress(
  opened: Pick<ImageCard, "state" | "unchecked" | "boxes">,
  editing: Editing,
): Labelling {
  const boxes = sifted(editing.boxes, { ...editing.sieve, hidden: false });
  if (opened.state === "done" && !opened.unchecked.length) return { state: "done", boxes };
  if (opened.state === "unlabeled" && !editing.past.length)
    return { state: "unlabeled", boxes: opened.boxes };
  return { state: "draft", boxes };
}
