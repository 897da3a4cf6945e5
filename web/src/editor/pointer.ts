/** What presses, drags and clicks do. */

import { distance, type Point, type Rect } from "../viewport/view";
import {
  add,
  atRest,
  correct,
  type Drag,
  type Editing,
  type Grip,
  type Press,
  selectedBox,
  visibleBoxes,
} from "./editing";
import { around, between, contains, handleAt, moved, resized, under } from "./geometry";
import { type Candidate, snapOptions } from "./snapping";

/** What a click does. A drag does the same with every tool. */
export type Tool = "snap" | "corners" | "extremes";
export const POINTS = { corners: 2, extremes: 4 };

export interface Pen {
  tool: Tool;
  classId: number | undefined;
  candidates: Candidate[];
}

/** Only the selected box can be dragged, so that a new box can start anywhere in a crowd. */
export function gripAt(state: Editing, { at, reach, drawOnly }: Press): Grip {
  const box = drawOnly ? undefined : selectedBox(state);
  return (box && (handleAt(box, at, reach) ?? (contains(box, at) ? "move" : undefined))) ?? "draw";
}

/** What a click with the snapping tool would do: select a box, or else make the first option. */
export function aim(state: Editing, { at, reach, drawOnly }: Press, pen: Pen) {
  const visible = visibleBoxes(state);
  const hits = drawOnly ? [] : under(visible, at, reach / 2).map((place) => state.shown[place]!);
  // Clicking again walks through the boxes that overlap here.
  const index = hits[(hits.indexOf(state.selected ?? -1) + 1) % hits.length];
  return {
    index,
    options: hits.length ? [] : snapOptions(pen.candidates, at, visible, pen.classId),
  };
}

export function dragTo(state: Editing, drag: Drag, to: Point): Editing {
  const { grip, at, reach } = drag;
  if (!drag.rect && distance(at, to) < reach / 2) return state;
  const by: Point = [to[0] - at[0], to[1] - at[1]];
  const box = selectedBox(state);
  const rect =
    grip === "draw" || !box
      ? between(at, to, state.image)
      : grip === "move"
        ? moved(box, by, state.image)
        : resized(box, grip, by, state.image);
  return { ...state, drag: { ...drag, rect } };
}

export function release(state: Editing, drag: Drag, pen: Pen): Editing {
  if (pen.tool !== "snap" && !drag.rect) {
    const points = [...(state.points ?? []), drag.at];
    if (points.length < POINTS[pen.tool]) return { ...atRest(state), points };
    return add(state, around(points, state.image), pen.classId);
  }
  if (!drag.rect) return click(state, drag, pen);
  return drag.grip === "draw" ? add(state, drag.rect, pen.classId) : correct(state, drag.rect);
}

function click(state: Editing, press: Press, pen: Pen): Editing {
  const { snap } = state;
  if (snap && snap.options.length > 1 && distance(snap.at, press.at) < press.reach) {
    const options: Rect[] = [...snap.options.slice(1), snap.options[0]!];
    return { ...correct(state, options[0]!, "snap"), snap: { ...snap, options } };
  }
  const { index, options } = aim(state, press, pen);
  if (!options[0]) return { ...atRest(state), selected: index };
  const added = add(state, options[0], pen.classId);
  return added.unnamed ? added : { ...added, gesture: "snap", snap: { at: press.at, options } };
}
