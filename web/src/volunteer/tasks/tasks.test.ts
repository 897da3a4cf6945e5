import * as fc from "fast-check";
import { expect, test } from "vitest";
import { type Point, toContent } from "../../viewport/view";
import { stroked } from "./marking";
import type { Mark } from "./types";
import { pinched, WHOLE } from "./zoom";

const FRAME = { width: 400, height: 300 };
const place = fc.integer({ min: -100, max: 500 });
const point: fc.Arbitrary<Point> = fc.tuple(place, place);

test("what is under two fingers stays under them", () => {
  const view = pinched(WHOLE, [100, 100], [150, 100], [200, 100], FRAME);
  expect([toContent(view, [100, 100]), toContent(view, [200, 100])]).toEqual([
    [100, 100],
    [150, 100],
  ]);
});

test("no pinching moves the picture out of its frame", async () => {
  await fc.assert(
    fc.property(fc.array(fc.tuple(point, point, point)), (steps) => {
      const view = steps.reduce((before, step) => pinched(before, ...step, FRAME), WHOLE);
      const [first, last] = [toContent(view, [0, 0]), toContent(view, [400, 300])];
      expect(Math.min(...first, 400 - last[0], 300 - last[1])).toBeGreaterThan(-1e-6);
    }),
    { seed: 0 },
  );
});

test.each([
  ["moves a selected box by its middle", 0, [50, 50], [[20, 20, 100, 100]]],
  ["resizes it by a corner", 0, [90, 90], [[10, 10, 100, 100]]],
  [
    "draws on top of one that is not selected",
    undefined,
    [50, 50],
    [
      [10, 10, 90, 90],
      [50, 50, 60, 60],
    ],
  ],
])("a stroke %s", (_, selected, [x, y], expected) => {
  const box = { class_id: 1, x1: 10, y1: 10, x2: 90, y2: 90 };
  const after = stroked(
    [box],
    selected,
    { from: [x!, y!], to: [x! + 10, y! + 10], reach: 5 },
    1,
    FRAME,
  );
  expect(after.map(({ x1, y1, x2, y2 }) => [x1, y1, x2, y2])).toEqual(expected);
});

test("any strokes leave boxes that the server takes", async () => {
  await fc.assert(
    fc.property(fc.array(fc.tuple(point, point, fc.nat(3))), (strokes) => {
      const boxes = strokes.reduce<Mark[]>(
        (before, [from, to, selected]) =>
          stroked(before, selected, { from, to, reach: 20 }, 1, FRAME),
        [],
      );
      const room = boxes.flatMap((b) => [
        b.x1,
        b.y1,
        400 - b.x2,
        300 - b.y2,
        b.x2 - b.x1 - 1,
        b.y2 - b.y1 - 1,
      ]);
      expect(Math.min(...room)).toBeGreaterThanOrEqual(0);
    }),
    { seed: 0 },
  );
});
