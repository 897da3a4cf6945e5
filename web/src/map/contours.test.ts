import { polygonCentroid } from "d3-polygon";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { contoursOf } from "./contours";

test("every contour of a lone peak is centred on its node", async () => {
  const inner = (count: number) => fc.integer({ min: 1, max: count - 2 });
  await fc.assert(
    fc.property(inner(9), inner(5), (column, row) => {
      const values = Array.from({ length: 45 }, (_, index) => Number(index === row * 9 + column));
      const levels = contoursOf({ x1: -1, y1: 2, x2: 1, y2: 6, columns: 9, values });
      expect(levels).toHaveLength(7);
      for (const [ring] of levels) {
        const [x, y] = polygonCentroid(ring!);
        expect(x).toBeCloseTo(-1 + column / 4);
        expect(y).toBeCloseTo(2 + row);
      }
    }),
    { seed: 1 },
  );
});
