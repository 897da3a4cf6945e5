import { expect, test } from "vitest";
import { compose, fit, type Point, toContent, toScreen } from "../viewport/view";
import { boundsOf, combine, enclosed, nearest } from "./picking";

const POINTS = { id: [7, 8, 9], x: [-1, 0, 3], y: [0, 0, 2] };
const SIZE = { width: 420, height: 420 };

test("a lasso on a zoomed screen catches the points that it shows", () => {
  const view = compose({ k: 2, x: 30, y: -5 }, fit(boundsOf(POINTS), SIZE, 10));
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
  expect(toScreen(fit(boundsOf({ id: [1], x: [4], y: [5] }), SIZE, 10), [4, 5])).toEqual([
    210, 210,
  ]);
});

test("the nearest point within reach is picked", () => {
  expect(nearest(POINTS, [-0.6, 0], 1)).toBe(7);
  expect(nearest(POINTS, [2, 0], 1)).toBeUndefined();
});

test.each([
  [false, false, [2, 3]],
  [true, false, [1, 2, 3]],
  [false, true, [1]],
])("with Shift %s and Alt %s, a lasso leaves %j", (shiftKey, altKey, left) => {
  expect(combine([1, 2], [2, 3], { shiftKey, altKey })).toEqual(left);
});
