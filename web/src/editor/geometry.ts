import { clamp, type Point, type Rect, type Size } from "../viewport/view";

/** The edges that a handle moves, as points of the compass. */
export type Handle = "n" | "s" | "e" | "w" | "nw" | "ne" | "sw" | "se";

export const area = ({ x1, y1, x2, y2 }: Rect) => (x2 - x1) * (y2 - y1);

export const sameRect = (a: Rect, b: Rect) =>
  a.x1 === b.x1 && a.y1 === b.y1 && a.x2 === b.x2 && a.y2 === b.y2;

/** Whether a rectangle is at least a pixel each way. */
export const hasRoom = ({ x1, y1, x2, y2 }: Rect) => x2 - x1 >= 1 && y2 - y1 >= 1;

/** The rectangle between two corners, cut to the image. */
export function between(a: Point, b: Point, { width, height }: Size): Rect {
  return {
    x1: clamp(Math.min(a[0], b[0]), 0, width),
    y1: clamp(Math.min(a[1], b[1]), 0, height),
    x2: clamp(Math.max(a[0], b[0]), 0, width),
    y2: clamp(Math.max(a[1], b[1]), 0, height),
  };
}

/** Stops at the image's edge, and keeps its size. */
export function moved({ x1, y1, x2, y2 }: Rect, by: Point, image: Size): Rect {
  const dx = clamp(by[0], -x1, image.width - x2);
  const dy = clamp(by[1], -y1, image.height - y2);
  return between([x1 + dx, y1 + dy], [x2 + dx, y2 + dy], image);
}

/** An edge that is dragged past its opposite flips the rectangle. */
export function resized({ x1, y1, x2, y2 }: Rect, handle: Handle, [dx, dy]: Point, image: Size) {
  const shift = (edge: string, by: number) => (handle.includes(edge) ? by : 0);
  return between(
    [x1 + shift("w", dx), y1 + shift("n", dy)],
    [x2 + shift("e", dx), y2 + shift("s", dy)],
    image,
  );
}

export function contains({ x1, y1, x2, y2 }: Rect, [x, y]: Point, reach = 0) {
  return x >= x1 - reach && x <= x2 + reach && y >= y1 - reach && y <= y2 + reach;
}

export function handleAt(rect: Rect, point: Point, reach: number): Handle | undefined {
  if (!contains(rect, point, reach)) return undefined;
  const edge = (at: number, low: number, high: number, names: string) => {
    // A small box keeps a middle to be moved by.
    const inward = Math.min(reach, (high - low) / 4);
    return at <= low + inward ? names[0] : at >= high - inward ? names[1] : "";
  };
  const handle = `${edge(point[1], rect.y1, rect.y2, "ns")}${edge(point[0], rect.x1, rect.x2, "we")}`;
  return (handle as Handle | "") || undefined;
}

/** The indices of the rectangles at a point, smallest first, so that a nested one can be picked. */
export function under(rects: Rect[], point: Point, reach: number): number[] {
  return [...rects.keys()]
    .filter((index) => contains(rects[index]!, point, reach))
    .toSorted((a, b) => area(rects[a]!) - area(rects[b]!));
}

/** The smallest rectangle that holds the points, cut to the image. */
export function around(points: Point[], image: Size): Rect {
  const xs = points.map(([x]) => x);
  const ys = points.map(([, y]) => y);
  return between([Math.min(...xs), Math.min(...ys)], [Math.max(...xs), Math.max(...ys)], image);
}

/** The same part of an image of another size. */
export function rescaled({ x1, y1, x2, y2 }: Rect, from: Size, to: Size): Rect {
  const [kx, ky] = [to.width / from.width, to.height / from.height];
  return between([x1 * kx, y1 * ky], [x2 * kx, y2 * ky], to);
}

const SAME_OBJECT_IOU = 0.7;

/** Whether two rectangles overlap so much that they can hardly mean two objects. */
export function coincide(a: Rect, b: Rect) {
  const across = Math.min(a.x2, b.x2) - Math.max(a.x1, b.x1);
  const down = Math.min(a.y2, b.y2) - Math.max(a.y1, b.y1);
  const shared = Math.max(across, 0) * Math.max(down, 0);
  return shared > SAME_OBJECT_IOU * (area(a) + area(b) - shared);
}
