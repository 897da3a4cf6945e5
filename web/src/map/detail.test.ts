import fc from "fast-check";
import { expect, test } from "vitest";
import { type Point, toContent } from "../viewport/view";
import { described, holds, thinned, windowOf } from "./detail";

const SIZE = { width: 700, height: 500 };

test("the window holds the view, and is not much larger", () => {
  const shift = fc.integer({ min: -90_000, max: 90_000 });
  fc.assert(
    fc.property(fc.integer({ min: 100, max: 60_000 }), shift, shift, (k, x, y) => {
      const [x1, y1] = toContent({ k, x, y }, [0, 0]);
      const [x2, y2] = toContent({ k, x, y }, [SIZE.width, SIZE.height]);
      const window = windowOf({ k, x, y }, SIZE);
      expect(holds(window, { x1, y1, x2, y2 })).toBe(true);
      expect(window.x2 - window.x1).toBeLessThan(1.4 * (x2 - x1));
    }),
    { seed: 1 },
  );
});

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
