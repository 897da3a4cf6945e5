import type { Box, ImageCard, Labelling } from "../api/types";
import { isPrelabel } from "../images/prelabels";
import type { Editing } from "./reducer";

export type Verdict = "accept" | "nothing" | "skip";

/** What is saved when the person is through with an image. */
export function finished(verdict: Verdict, boxes: Box[]): Labelling {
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
  { boxes, past }: Editing,
): Labelling {
  if (opened.state === "done" && !opened.unchecked.length) return { state: "done", boxes };
  if (opened.state === "unlabeled" && !past.length)
    return { state: "unlabeled", boxes: opened.boxes };
  return { state: "draft", boxes };
}
