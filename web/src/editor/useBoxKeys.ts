import type { Box } from "../api/types";
import { useKeys } from "../ui/useKeys";
import type { Point, Size } from "../viewport/view";
import { type Editing, isDrawing, selectedBox } from "./editing";
import { moved, rescaled } from "./geometry";
import type { Dispatch } from "./reducer";

const ARROWS: Record<string, Point> = {
  arrowleft: [-1, 0],
  arrowright: [1, 0],
  arrowup: [0, -1],
  arrowdown: [0, 1],
};
const LONG_STEP = 10;

let copied: { box: Box; image: Size } | undefined;

/** The keys that act on boxes. */
export function useBoxKeys(editing: Editing, dispatch: Dispatch, leave: () => void) {
  const { image, shown, selected } = editing;
  const box = selectedBox(editing);

  function selectNeighbour(step: number) {
    const from = selected === undefined ? (step > 0 ? -1 : 0) : shown.indexOf(selected);
    dispatch({ type: "select", index: shown.at((from + step) % shown.length) });
  }

  function paste(source: typeof copied) {
    if (!source) return;
    const rect = rescaled(source.box, source.image, image);
    // On its own image a copy would hide behind the original.
    const aside = source.image === image ? Math.min(rect.x2 - rect.x1, rect.y2 - rect.y1) / 4 : 0;
    dispatch({ type: "paste", boxes: [{ ...source.box, ...moved(rect, [aside, aside], image) }] });
  }

  const nudges = Object.entries(ARROWS).flatMap(([key, [x, y]]) => {
    const nudge = ({ shiftKey, ctrlKey, metaKey }: KeyboardEvent) => {
      const step = shiftKey ? LONG_STEP : 1;
      dispatch({ type: "nudge", by: [x * step, y * step], resize: ctrlKey || metaKey });
    };
    return ["", "mod+", "mod+shift+"].map((prefix) => [prefix + key, nudge] as const);
  });
  const remove = () => dispatch({ type: "remove", index: selected });
  const cancel = () => dispatch({ type: "cancel" });
  useKeys({
    ...(box && {
      ...Object.fromEntries(nudges),
      delete: remove,
      backspace: remove,
      "mod+c": () => (copied = { box, image }),
      "mod+d": () => paste({ box, image }),
    }),
    "mod+v": () => paste(copied),
    "[": () => selectNeighbour(-1),
    "]": () => selectNeighbour(1),
    u: cancel,
    escape: box || isDrawing(editing) ? cancel : leave,
  });
}
