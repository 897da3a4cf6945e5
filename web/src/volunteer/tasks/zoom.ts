/** Zooming an image by fingers, wheel and buttons, so that it never leaves the screen. */

import { clamp, distance, type Point, type Size, toContent, type View } from "../../viewport/view";

export const WHOLE: View = { k: 1, x: 0, y: 0 };
const MAX_ZOOM = 16;

/** Scales the view by `factor`, and moves what was at `from` to `to`. */
export function zoomed(view: View, factor: number, from: Point, to: Point, frame: Size): View {
  const k = clamp(view.k * factor, 1, MAX_ZOOM);
  const [x, y] = toContent(view, from);
  return {
    k,
    x: clamp(to[0] - x * k, frame.width * (1 - k), 0),
    y: clamp(to[1] - y * k, frame.height * (1 - k), 0),
  };
}

const middle = (a: Point, b: Point): Point => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/** One finger of two has moved from `from` to `to`. */
export function pinched(view: View, other: Point, from: Point, to: Point, frame: Size): View {
  const factor = Math.max(distance(other, to), 1) / Math.max(distance(other, from), 1);
  return zoomed(view, factor, middle(other, from), middle(other, to), frame);
}

/** The zoom at which a small area fills about half the frame, but is not yet a blur. */
export function closeUp(area: Size & { left: number; top: number }, frame: Size): View {
  const factor = Math.min(frame.width / area.width / 2, frame.height / area.height / 2, 5);
  const centre: Point = [area.left + area.width / 2, area.top + area.height / 2];
  return zoomed(WHOLE, factor, centre, [frame.width / 2, frame.height / 2], frame);
}
