/** The editor's state for one image, and the steps that every kind of edit is made of. */

import type { Box } from "../api/types";
import type { Point, Rect, Size } from "../viewport/view";
import { type Handle, hasRoom, sameRect } from "./geometry";
import { type EditorBox, type Sieve, sift } from "./sieve";

export type Grip = Handle | "move" | "draw";

export interface Press {
  at: Point;
  /** How near counts as touching, in the image's pixels. */
  reach: number;
  /** Makes a new box, whatever boxes are there. */
  drawOnly?: boolean;
}

export interface Drag extends Press {
  grip: Grip;
  /** Where the box would land. None until the pointer has moved more than a click does. */
  rect?: Rect;
}

/** Changes of one kind in a row, to one box, are one step to undo. */
type Gesture = "nudge" | "classify" | "snap";

/** `boxes` changes only when an edit is complete, and each change is saved. */
export interface Editing {
  image: Size;
  boxes: EditorBox[];
  sieve: Sieve;
  /** The indices of the boxes that pass the sieve. */
  shown: number[];
  past: EditorBox[][];
  future: EditorBox[][];
  selected?: number;
  gesture?: Gesture;
  drag?: Drag;
  /** The clicks so far of a box that is drawn by points. */
  points?: Point[];
  /** The click that made the selected box, and what it may have meant, that box first. */
  snap?: { at: Point; options: Rect[] };
  /** A drawn box that waits for its class. */
  unnamed?: Rect;
}

export const begin = (
  image: Size,
  boxes: EditorBox[],
  sieve: Sieve = { hidden: false },
): Editing => ({
  image,
  boxes,
  sieve,
  shown: sift(boxes, sieve),
  past: [],
  future: [],
});

/** With nothing selected or under way. */
export const atRest = ({ image, boxes, sieve, shown, past, future }: Editing): Editing => ({
  image,
  boxes,
  sieve,
  shown,
  past,
  future,
});

export const selectedBox = ({ boxes, selected }: Editing) =>
  selected === undefined ? undefined : boxes[selected];

export const visibleBoxes = ({ boxes, shown }: Editing) => shown.map((index) => boxes[index]!);

export const isDrawing = ({ drag, points, unnamed }: Editing) => Boolean(drag ?? points ?? unnamed);

export const isUntouched = (state: Editing) =>
  !state.past.length && !state.future.length && !isDrawing(state);

export function commit(state: Editing, next: EditorBox[], selected?: number, gesture?: Gesture) {
  const { image, boxes, sieve, past } = state;
  const goesOn = gesture && gesture === state.gesture;
  return {
    ...begin(image, next, sieve),
    past: goesOn ? past : [...past, boxes],
    selected,
    gesture,
  };
}

/** Adds a drawn box, or asks for its class. */
export function add(state: Editing, rect: Rect, classId?: number): Editing {
  if (!hasRoom(rect)) return atRest(state);
  if (classId === undefined) return { ...atRest(state), unnamed: rect };
  const box: Box = { ...rect, class_id: classId, origin: "drawn" };
  return commit(state, [...state.boxes, box], state.boxes.length);
}

/** A box that a person changes is theirs, and no longer has a model's score. */
export function correct(state: Editing, change: Partial<Box>, gesture?: Gesture): Editing {
  const box = selectedBox(state);
  if (!box) return state;
  const corrected: Box = { ...box, ...change, origin: "drawn", score: null };
  if (!hasRoom(corrected) || (sameRect(box, corrected) && box.class_id === corrected.class_id))
    return state;
  return commit(state, state.boxes.with(state.selected!, corrected), state.selected, gesture);
}
