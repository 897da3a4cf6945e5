import type { Box } from "../api/types";
import { distance, type Point, type Rect, type Size } from "../viewport/view";
import {
  between,
  contains,
  type Handle,
  handleAt,
  hasRoom,
  moved,
  resized,
  sameRect,
  under,
} from "./geometry";

export type Grip = Handle | "move" | "draw";

interface Drag {
  grip: Grip;
  from: Point;
  /** How near counts as touching, in the image's pixels. */
  reach: number;
  /** Where the box would land. None until the pointer has moved more than a click does. */
  rect?: Rect;
}

/** `boxes` changes only when an edit is complete, so each change is one step to undo and to save. */
export interface Editing {
  image: Size;
  boxes: Box[];
  past: Box[][];
  future: Box[][];
  selected?: number;
  drag?: Drag;
  /** A drawn box that waits for its class. */
  unnamed?: Rect;
}

export type Action =
  | { type: "press"; at: Point; reach: number; drawOnly?: boolean }
  | { type: "drag"; to: Point }
  | { type: "release"; classId: number | undefined }
  | { type: "classify"; classId: number }
  | { type: "select"; index: number | undefined }
  | { type: "remove"; index: number | undefined }
  | { type: "cancel" | "undo" | "redo" };

export const begin = (image: Size, boxes: Box[]): Editing => ({
  image,
  boxes,
  past: [],
  future: [],
});

export const selectedBox = ({ boxes, selected }: Editing) =>
  selected === undefined ? undefined : boxes[selected];

export const isUntouched = ({ past, future, drag, unnamed }: Editing) =>
  !past.length && !future.length && !drag && !unnamed;

/** Only the selected box can be dragged, so that a new box can start anywhere in a crowd. */
export function gripAt(state: Editing, at: Point, reach: number): Grip {
  const box = selectedBox(state);
  return (box && (handleAt(box, at, reach) ?? (contains(box, at) ? "move" : undefined))) ?? "draw";
}

export function reduce(state: Editing, action: Action): Editing {
  const { image, boxes, past, future } = state;
  switch (action.type) {
    case "press": {
      const grip = action.drawOnly ? "draw" : gripAt(state, action.at, action.reach);
      return { ...state, unnamed: undefined, drag: { grip, from: action.at, reach: action.reach } };
    }
    case "drag":
      return state.drag ? dragTo(state, state.drag, action.to) : state;
    case "release":
      return state.drag
        ? release({ ...state, drag: undefined }, state.drag, action.classId)
        : state;
    case "classify":
      if (state.unnamed) return add(state, state.unnamed, action.classId);
      if (state.drag || selectedBox(state)?.class_id === action.classId) return state;
      return correct(state, { class_id: action.classId });
    case "select":
      return { image, boxes, past, future, selected: boxes[action.index ?? -1] && action.index };
    case "remove":
      return boxes[action.index ?? -1] ? commit(state, boxes.toSpliced(action.index!, 1)) : state;
    case "cancel":
      return { image, boxes, past, future };
    case "undo":
      if (!past.length) return state;
      return { image, boxes: past.at(-1)!, past: past.slice(0, -1), future: [boxes, ...future] };
    case "redo":
      if (!future.length) return state;
      return { image, boxes: future[0]!, past: [...past, boxes], future: future.slice(1) };
  }
}

function dragTo(state: Editing, drag: Drag, to: Point): Editing {
  const { grip, from, reach } = drag;
  if (!drag.rect && distance(from, to) < reach / 2) return state;
  const by: Point = [to[0] - from[0], to[1] - from[1]];
  const box = selectedBox(state);
  const rect =
    grip === "draw" || !box
      ? between(from, to, state.image)
      : grip === "move"
        ? moved(box, by, state.image)
        : resized(box, grip, by, state.image);
  return { ...state, drag: { ...drag, rect } };
}

function release(state: Editing, { grip, from, reach, rect }: Drag, classId?: number): Editing {
  if (!rect) {
    // Clicking again walks through the boxes that overlap here.
    const hits = under(state.boxes, from, reach / 2);
    return { ...state, selected: hits[(hits.indexOf(state.selected ?? -1) + 1) % hits.length] };
  }
  if (!hasRoom(rect)) return state;
  if (grip !== "draw") return sameRect(rect, selectedBox(state)!) ? state : correct(state, rect);
  return classId === undefined ? { ...state, unnamed: rect } : add(state, rect, classId);
}

function add(state: Editing, rect: Rect, classId: number): Editing {
  const box: Box = { ...rect, class_id: classId, origin: "drawn" };
  return commit(state, [...state.boxes, box], state.boxes.length);
}

/** A box that a person changes is theirs, and no longer has a model's score. */
function correct(state: Editing, change: Partial<Box>): Editing {
  const box = selectedBox(state);
  if (!box) return state;
  const corrected: Box = { ...box, ...change, origin: "drawn", score: null };
  return commit(state, state.boxes.with(state.selected!, corrected), state.selected);
}

function commit({ image, boxes, past }: Editing, next: Box[], selected?: number): Editing {
  return { image, boxes: next, past: [...past, boxes], future: [], selected };
}
