import { expect, test } from "vitest";
import type { Point } from "../viewport/view";
import { described, restsOnLasso, thinned } from "./describing";

test("a long lasso keeps as many corners as the server takes", () => {
  const outline = Array.from({ length: 2_000 }, (_, index): Point => [index, 0]);
  expect(thinned(outline)).toHaveLength(1_000);
});

test("lassos with Shift and Alt become the steps of one selection", () => {
  const added = described([4], { cluster: 1 }, { shiftKey: true, altKey: false });
  expect(described(added, { cluster: 2 }, { shiftKey: false, altKey: true }).steps).toEqual([
    { ids: [4], split: null },
    { cluster: 1, remove: false },
    { cluster: 2, remove: true },
  ]);
});

test("a selection rests on a lasso if any of its steps does", () => {
  const lasso = { polygon: [0, 1, 2].map((at): Point => [at, at ** 2]) };
  const less = described({ cluster: 1 }, lasso, { shiftKey: false, altKey: true });
  expect([lasso, less].map(restsOnLasso)).toEqual([true, true]);
  expect([undefined, [4], { cluster: 1 }].map(restsOnLasso)).toEqual([false, false, false]);
});
