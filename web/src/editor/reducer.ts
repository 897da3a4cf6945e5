import type { Box } from "../api/types";
import { isPrelabel } from "../images/prelabels";
import type { Point } from "../viewport/view";
import {
  add,
  atRest,
  begin,
  commit,
  correct,
  type Editing,
  type Press,
  selectedBox,
} from "./editing";
import { hasRoom, moved, resized } from "./geometry";
import { dragTo, gripAt, type Pen, release } from "./pointer";
import { type EditorBox, type Sieve, sift } from "./sieve";

export type Action =
  | ({ type: "press" } & Press)
  | { type: "drag"; to: Point }
  | { type: "release"; pen: Pen }
  | { type: "classify"; classId: number }
  | { type: "nudge"; by: Point; resize?: boolean }
  | { type: "select" | "remove"; index: number | undefined }
  | { type: "paste"; boxes: Box[] }
  | { type: "sift"; sieve: Sieve }
  | { type: "repredict"; detections: EditorBox[] }
  | { type: "cancel" | "clear" | "undo" | "redo" };

export type Dispatch = (action: Action) => void;

export function reduce(state: Editing, action: Action): Editing {
  const { image, boxes, sieve, shown, past, future, drag, points } = state;
  switch (action.type) {
    case "press": {
      const { type: _, ...press } = action;
      return { ...state, unnamed: undefined, drag: { ...press, grip: gripAt(state, press) } };
    }
    case "drag":
      // A hand that slips while it places a point has still placed a point.
      return drag && !points ? dragTo(state, drag, action.to) : state;
    case "release":
      return drag ? release({ ...state, drag: undefined }, drag, action.pen) : state;
    case "classify":
      if (state.unnamed) return add(state, state.unnamed, action.classId);
      return drag ? state : correct(state, { class_id: action.classId }, "classify");
    case "nudge": {
      const box = selectedBox(state);
      if (!box || drag) return state;
      const rect = action.resize
        ? resized(box, "se", action.by, image)
        : moved(box, action.by, image);
      return correct(state, rect, "nudge");
    }
    case "select":
      return { ...atRest(state), selected: shown.find((index) => index === action.index) };
    case "remove":
      return shown.includes(action.index ?? -1)
        ? commit(state, boxes.toSpliced(action.index!, 1))
        : state;
    case "clear": {
      // Pre-labels that a removed box stood in for must not come out in its place.
      const prelabels = boxes.filter(isPrelabel);
      const passing = new Set(sift(prelabels, sieve));
      const rest = prelabels.filter((_, index) => !passing.has(index));
      return shown.length ? commit(state, rest) : state;
    }
    case "paste": {
      const pasted = action.boxes
        .filter(hasRoom)
        .map((box): Box => ({ ...box, origin: "drawn", score: null }));
      if (!pasted.length) return state;
      return commit(state, [...boxes, ...pasted], pasted.length === 1 ? boxes.length : undefined);
    }
    case "sift":
      return { ...begin(image, boxes, action.sieve), past, future };
    case "repredict":
      return commit(state, [...boxes.filter((box) => !isPrelabel(box)), ...action.detections]);
    case "cancel":
      return atRest(state);
    case "undo":
      if (points) return { ...atRest(state), points: points[1] && points.slice(0, -1) };
      if (!past.length) return state;
      return {
        ...begin(image, past.at(-1)!, sieve),
        past: past.slice(0, -1),
        future: [boxes, ...future],
      };
    case "redo":
      if (!future.length) return state;
      return {
        ...begin(image, future[0]!, sieve),
        past: [...past, boxes],
        future: future.slice(1),
      };
  }
}
