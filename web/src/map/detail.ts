import { type Rect, type Size, toContent, type View } from "../viewport/view";

/** A little more than the view shows, on a grid, so that a small move asks for nothing new. */
export function windowOf(view: View, { width, height }: Size): Rect {
  const [[left, top], [right, bottom]] = [
    toContent(view, [0, 0]),
    toContent(view, [width, height]),
  ];
  const cell = 2 ** Math.floor(Math.log2(Math.max(width, height, 1) / view.k / 6));
  const [down, up] = [Math.floor, Math.ceil].map(
    (round) => (at: number) => round(at / cell) * cell,
  );
  return { x1: down!(left), y1: down!(top), x2: up!(right), y2: up!(bottom) };
}

export const holds = (outer: Rect, inner: Rect) =>
  outer.x1 <= inner.x1 && outer.y1 <= inner.y1 && outer.x2 >= inner.x2 && outer.y2 >= inner.y2;
