import { memo } from "react";
import type { Box } from "../api/types";
import { classColour, classInk } from "../classes/colours";
import { isPrelabel } from "../images/prelabels";
import { percent } from "../ui/format";
import { rectOnScreen, type View } from "../viewport/view";

const HANDLES = [0, 50, 100]
  .flatMap((x) => [0, 50, 100].map((y) => ({ x, y })))
  .filter(({ x, y }) => x !== 50 || y !== 50);
const TAG_HEIGHT = 18;
/** On a narrower box, a tag would hide the neighbours. */
const MIN_TAGGED_WIDTH = 48;

interface Props {
  box: Box;
  view: View;
  name?: string;
  selected?: boolean;
}

export const BoxShape = memo(function BoxShape({ box, view, name, selected }: Props) {
  const place = rectOnScreen(view, box);
  const proposed = isPrelabel(box);
  const colour = classColour(box.class_id);
  return (
    <div
      className={`box ${proposed ? "prelabel" : ""} ${selected ? "selected" : ""}`}
      style={{ ...place, color: colour }}
    >
      {name && (selected || place.width >= MIN_TAGGED_WIDTH) && (
        <span
          className="tag clip"
          style={{
            background: colour,
            color: classInk(box.class_id),
            top: place.top < TAG_HEIGHT ? 0 : -TAG_HEIGHT,
          }}
        >
          {name} {proposed && box.score ? percent(box.score) : ""}
        </span>
      )}
      {selected &&
        HANDLES.map(({ x, y }) => (
          <span key={`${x} ${y}`} className="handle" style={{ left: `${x}%`, top: `${y}%` }} />
        ))}
    </div>
  );
});
