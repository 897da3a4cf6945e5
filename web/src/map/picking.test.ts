import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compose, fit, type Point, toContent, toScreen } from "../viewport/view";
import { boundsOf, combine, covering, enclosed, nearest, placeOf, spacedOut } from "./picking";

const COLUMNS = { x: [-1, 0, 3], y: [0, 0, 2] };
const POINTS = COLUMNS.x.map((x, index) => ({ id: 7 + index, x, y: COLUMNS.y[index]! }));
const SIZE = { width: 420, height: 420 };

test("a lasso on a zoomed screen catches the points that it shows", () => {
  const view = compose({ k: 2, x: 30, y: -5 }, fit(boundsOf(COLUMNS), SIZE, 10));
  const [x, y] = toScreen(view, [0, 0]);
  const lasso: Point[] = [
    [x - 9, y - 9],
    [x + 9, y - 9],
    [x, y + 9],
  ];
  expect(
    enclosed(
      POINTS,
      lasso.map((corner) => toContent(view, corner)),
    ),
  ).toEqual([8]);
});

test("a map of one point shows it in the middle", () => {
  expect(toScreen(fit(boundsOf({ x: [4], y: [5] }), SIZE, 10), [4, 5])).toEqual([210, 210]);
});

test("the nearest point within reach is picked", () => {
  expect(nearest(POINTS, [-0.6, 0], 1)).toBe(7);
  expect(nearest(POINTS, [2, 0], 1)).toBeUndefined();
});

test("pictures never overlap, and one is left out only where another is in its way", async () => {
  const coordinate = fc.integer({ min: 0, max: 50 });
  const places = fc.array(fc.record({ id: fc.nat(), x: coordinate, y: coordinate }));
  await fc.assert(
    fc.property(places, (all) => {
      const kept = spacedOut(all, 10);
      const crowds = kept.map((a) =>
        kept.filter((b) => Math.abs(a.x - b.x) < 10 && Math.abs(a.y - b.y) < 10),
      );
      expect(crowds).toEqual(kept.map((place) => [place]));
      expect(all.filter((place) => !covering(kept, placeOf(place), 20))).toEqual([]);
    }),
    { seed: 1 },
  );
});

test.each([
  [false, false, [2, 3]],
  [true, false, [1, 2, 3]],
  [false, true, [1]],
])("with Shift %s and Alt %s, a lasso leaves %j", (shiftKey, altKey, left) => {
  expect(combine([1, 2], [2, 3], { shiftKey, altKey })).toEqual(left);
});
