import { polygonContains } from "d3-polygon";
import { distance, type Point, type Rect } from "../viewport/view";

export interface Place {
  id: number;
  x: number;
  y: number;
}

export interface Keys {
  shiftKey: boolean;
  altKey: boolean;
}

export const placeOf = ({ x, y }: Place): Point => [x, y];

export function boundsOf({ x, y }: { x: number[]; y: number[] }): Rect {
  const least = (values: number[]) => values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const most = (values: number[]) => values.reduce((a, b) => Math.max(a, b), values[0] ?? 0);
  return { x1: least(x), y1: least(y), x2: most(x), y2: most(y) };
}

export function nearest(places: Place[], to: Point, reach: number): number | undefined {
  let found: number | undefined;
  for (const place of places) {
    const away = distance(placeOf(place), to);
    if (away <= reach) [found, reach] = [place.id, away];
  }
  return found;
}

/** The place whose square of this side holds the point. */
export const covering = (places: Place[], [x, y]: Point, side: number) =>
  places.find((place) => Math.max(Math.abs(place.x - x), Math.abs(place.y - y)) < side / 2);

export const enclosed = (places: Place[], lasso: Point[]) =>
  places.filter((place) => polygonContains(lasso, placeOf(place))).map(({ id }) => id);

/** Places whose squares of this side don't overlap. Later ones go first, as they lie on top. */
export function spacedOut<Kind extends Place>(places: Kind[], side: number): Kind[] {
  const kept: Kind[] = [];
  for (const place of places.toReversed()) {
    if (!covering(kept, placeOf(place), 2 * side)) kept.push(place);
  }
  return kept;
}

/** The selection after a lasso: Shift adds to it, Alt takes from it. */
export function combine(selection: number[], caught: number[], keys: Keys) {
  if (keys.shiftKey) return [...new Set([...selection, ...caught])];
  return keys.altKey ? [...new Set(selection).difference(new Set(caught))] : caught;
}
