/** What a stroke does to the boxes of a marking task. */

import { between, contains, handleAt, hasRoom, moved, resized } from "../../editor/geometry";
import type { Point, Size } from "../../viewport/view";
import type { Stroke } from "./Picture";
import type { Mark } from "./types";

const MAX_MARKS = 300;

/** Only the selected box can be dragged, so that a new box can start on top of others. */
export function stroked(
  boxes: Mark[],
  selected: number | undefined,
  { from, to, reach }: Stroke,
  classId: number,
  image: Size,
): Mark[] {
  const box = selected === undefined ? undefined : boxes[selected];
  const handle = box && handleAt(box, from, reach);
  if (box && (handle || contains(box, from))) {
    const by: Point = [to[0] - from[0], to[1] - from[1]];
    const rect = handle ? resized(box, handle, by, image) : moved(box, by, image);
    return hasRoom(rect) ? boxes.with(selected!, { ...box, ...rect }) : boxes;
  }
  const rect = between(from, to, image);
  const fits = hasRoom(rect) && boxes.length < MAX_MARKS;
  return fits ? [...boxes, { class_id: classId, ...rect }] : boxes;
}
