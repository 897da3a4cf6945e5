import { polygonContains } from "d3-polygon";
import type { MapPoints } from "../api/types";
import { distance, type Point, type Rect } from "../viewport/view";

type Places = Pick<MapPoints, "id" | "x" | "y">;

export const placeOf = ({ x, y }: Places, index: number): Point => [x[index]!, y[index]!];

export function boundsOf({ x, y }: Places): Rect {
  const least = (values: number[]) => values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const most = (values: number[]) => values.reduce((a, b) => Math.max(a, b), values[0] ?? 0);
  return { x1: least(x), y1: least(y), x2: most(x), y2: most(y) };
}

export function nearest(points: Places, to: Point, reach: number): number | undefined {
  let found: number | undefined;
  points.id.forEach((id, index) => {
    const away = distance(placeOf(points, index), to);
    if (away <= reach) [found, reach] = [id, away];
  });
  return found;
}

export const enclosed = (points: Places, lasso: Point[]) =>
  points.id.filter((_, index) => polygonContains(lasso, placeOf(points, index)));

/** The selection after a lasso: Shift adds to it, Alt takes from it. */
export function combine(
  selection: number[],
  caught: number[],
  keys: { shiftKey: boolean; altKey: boolean },
) {
  if (keys.shiftKey) return [...new Set([...selection, ...caught])];
  if (!keys.altKey) return caught;
  const taken = new Set(caught);
  return selection.filter((id) => !taken.has(id));
}
