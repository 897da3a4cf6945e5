import { filterFor, type ImageFilter, type Images, type SelectionStep } from "../api/atlas";
import type { Point } from "../viewport/view";
import type { Keys } from "./picking";

const MAX_CORNERS = 1_000;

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
