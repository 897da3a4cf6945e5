import { expect, test } from "vitest";
import { MOST_SHOWN, shownClasses } from "./matrix";

const cell = (actual: number | null, predicted: number | null, boxes: number) => ({
  true: actual,
  predicted,
  boxes,
  examples: [],
});
const right = Array.from({ length: 200 }, (_, index) => cell(index + 1, index + 1, 50));
const missed = Array.from({ length: 20 }, (_, index) => cell(index + 101, null, index + 2));
const cells = [...right, ...missed, cell(7, 190, 1)];

test("of many classes, those with the most mistakes are shown", () => {
  expect(shownClasses(cells)).toEqual([113, 114, 115, 116, 117, 118, 119, 120]);
});

test("a class in focus brings the one it is taken for", () => {
  expect(shownClasses(cells, 7)).toHaveLength(MOST_SHOWN);
  expect(shownClasses(cells, 7)).toEqual(expect.arrayContaining([7, 190]));
});

test("a few classes are all shown, mistaken or not", () => {
  expect(shownClasses([cell(2, 2, 5), cell(null, 1, 1), cell(3, 3, 1)])).toEqual([1, 2, 3]);
});
