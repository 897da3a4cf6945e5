import { expect, test } from "vitest";
import { at, extended, swept, targets, toggled } from "./selection";

test("a key acts on the cursor until tiles are chosen", () => {
  expect(targets(at(4))).toEqual([4]);
  expect(targets(toggled(toggled(at(4), 1), 7))).toEqual([1, 7]);
  expect(targets(toggled(toggled(at(4), 1), 1))).toEqual([1]);
});

test("a range shrinks again, and keeps what was chosen before it", () => {
  const started = toggled(toggled(at(0), 9), 3);
  expect(targets(extended(extended(started, 6), 4))).toEqual([9, 3, 4]);
});

test("a drag takes a rectangle, less the gap in the last row", () => {
  expect(targets(swept(at(3), 9, 4, 10))).toEqual([1, 2, 3, 5, 6, 7, 9]);
});
