/** Which of the model's boxes are on show. */

import type { Box, ImageCard, LabelClass } from "../api/types";
import { isPrelabel } from "../images/prelabels";
import { coincide, sameRect } from "./geometry";

/** A spare box is a detection below its class's threshold. Only the slider brings it out. */
export type EditorBox = Box & { spare?: boolean };

export interface Sieve {
  hidden: boolean;
  /** The least score of a pre-label. Without one, each class's own threshold counts. */
  threshold?: number;
}

export const repeats = (a: Box, b: Box) => a.class_id === b.class_id && coincide(a, b);

/** The indices of the boxes on show. A person's box stands in for a pre-label of its object. */
export function sift(boxes: EditorBox[], { hidden, threshold }: Sieve): number[] {
  const own = boxes.filter((box) => !isPrelabel(box));
  const passes = (box: EditorBox) =>
    !hidden &&
    (threshold === undefined ? !box.spare : (box.score ?? 0) >= threshold) &&
    !own.some((other) => repeats(box, other));
  return boxes.flatMap((box, index) => (!isPrelabel(box) || passes(box) ? index : []));
}

/** The boxes on show, as the server takes them. */
export const sifted = (boxes: EditorBox[], sieve: Sieve): Box[] =>
  sift(boxes, sieve).map((index) => {
    const { spare: _, ...box } = boxes[index]!;
    return box;
  });

/** All detections that may become labels: on a done image, those of its unchecked classes. */
export function detectionsOf(card: ImageCard, classes: LabelClass[]): EditorBox[] {
  const thresholds = new Map(classes.map(({ id, threshold }) => [id, threshold]));
  return card.predictions
    .filter((box) => card.state !== "done" || card.unchecked.includes(box.class_id))
    .map((box) => ({ ...box, spare: box.score! < (thresholds.get(box.class_id) ?? Infinity) }));
}

export const sparesOf = (card: ImageCard, classes: LabelClass[]) =>
  detectionsOf(card, classes).filter(
    (box) => box.spare && !card.boxes.some((kept) => sameRect(kept, box)),
  );
