/** All arithmetic between the screen and what it shows: an image's pixels, or the map's plane. */

export type Point = [x: number, y: number];

export interface Rect {
  x1: number;
  y1: number;
  x2: number;
  y2: number;
}

export interface Size {
  width: number;
  height: number;
}

/** screen = content × k + (x, y) */
export interface View {
  k: number;
  x: number;
  y: number;
}

export const toScreen = ({ k, x, y }: View, point: Point): Point => [
  point[0] * k + x,
  point[1] * k + y,
];

export const toContent = ({ k, x, y }: View, point: Point): Point => [
  (point[0] - x) / k,
  (point[1] - y) / k,
];

export function rectOnScreen({ k, x, y }: View, { x1, y1, x2, y2 }: Rect) {
  return { left: x1 * k + x, top: y1 * k + y, width: (x2 - x1) * k, height: (y2 - y1) * k };
}

/** The view that centres the content and leaves a margin around it. */
export function fit({ x1, y1, x2, y2 }: Rect, { width, height }: Size, margin: number): View {
  const room = (length: number) => Math.max(length - 2 * margin, 1);
  const tightest = Math.min(room(width) / (x2 - x1), room(height) / (y2 - y1));
  const k = Number.isFinite(tightest) ? tightest : 1;
  return { k, x: (width - (x1 + x2) * k) / 2, y: (height - (y1 + y2) * k) / 2 };
}

export function compose(outer: View, inner: View): View {
  const [x, y] = toScreen(outer, [inner.x, inner.y]);
  return { k: outer.k * inner.k, x, y };
}

export const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export const clamp = (value: number, low: number, high: number) =>
  Math.min(Math.max(value, low), high);

/** Where a pointer is within the element that handles its event. */
export function pointerAt(event: {
  clientX: number;
  clientY: number;
  currentTarget: Element;
}): Point {
  const { left, top } = event.currentTarget.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}
