import type { Box, ImageCard, LabelClass } from "../api/types";

export const isPrelabel = (box: Box) => box.origin === "model";

/**
 * The model's proposals for an image: on a fresh one for every class, on a done one for the
 * classes that it was not checked for. A draft already holds those that the person kept, unless
 * verdicts made it: then its open objects are the proposals.
 */
export function prelabelsOf(card: ImageCard, classes: LabelClass[]): Box[] {
  if (card.state === "draft") return card.boxes.some(isPrelabel) ? [] : (card.pending ?? []);
  if (card.state !== "done" && card.boxes.length) return [];
  const wanted = classes.filter(({ id }) => card.state !== "done" || card.unchecked.includes(id));
  const thresholds = new Map(wanted.map(({ id, threshold }) => [id, threshold]));
  return card.predictions.filter(
    (box) => (box.score ?? 0) >= (thresholds.get(box.class_id) ?? Infinity),
  );
}

export const shownBoxes = (card: ImageCard, classes: LabelClass[]) => [
  ...card.boxes,
  ...prelabelsOf(card, classes),
];
