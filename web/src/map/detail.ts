import { filterFor, type ImageFilter, type Images, type SelectionStep } from "../api/atlas";
import { type Point, type Rect, type Size, toContent, type View } from "../viewport/view";
import type { Keys } from "./picking";

const MAX_CORNERS = 1_000;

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

/** An outline with no more corners than the server takes. */
export function thinned(outline: Point[]) {
  const every = Math.ceil(outline.length / MAX_CORNERS);
  return outline.filter((_, index) => index % every === 0);
}

/** Whether other images would be in it after a new layout. */
export const restsOnLasso = (selection: Images = []) =>
  !Array.isArray(selection) && [selection, ...(selection.steps ?? [])].some((step) => step.polygon);

/** The selection after a lasso, for the server to resolve: Shift adds to it, Alt takes from it. */
export function described(selection: Images, caught: SelectionStep, keys: Keys): ImageFilter {
  if (!keys.shiftKey && !keys.altKey) return caught;
  const { steps, ...conditions } = filterFor(selection);
  return {
    split: null,
    steps: [...(steps ?? [conditions]), { ...caught, remove: !keys.shiftKey }],
  };
}
