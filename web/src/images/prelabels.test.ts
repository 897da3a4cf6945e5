import { expect, test } from "vitest";
import type { ImageCard } from "../api/types";
import { prelabelsOf } from "./prelabels";

const CLASSES = [0.5, 0.2, null].map((threshold, index) => ({
  id: index + 1,
  name: "",
  boxes: 0,
  threshold,
}));
const PREDICTIONS = [
  { class_id: 3, score: 0.9 },
  { class_id: 1, score: 0.5 },
  { class_id: 1, score: 0.4 },
  { class_id: 2, score: 0.3 },
].map((found) => ({ ...found, x1: 0, y1: 0, x2: 1, y2: 1 }));

test.each<[Partial<ImageCard>, number[]]>([
  [{ state: "unlabeled" }, [0.5, 0.3]],
  [{ state: "draft" }, []],
  [{ state: "done" }, []],
  [{ state: "done", unchecked: [2] }, [0.3]],
])("the pre-labels of %j have the scores %j", (card, scores) => {
  const whole = { boxes: [], unchecked: [], predictions: PREDICTIONS, ...card } as ImageCard;
  expect(prelabelsOf(whole, CLASSES).map(({ score }) => score)).toEqual(scores);
});
