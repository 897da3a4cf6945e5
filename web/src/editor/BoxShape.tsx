import { memo } from "react";
import type { Box } from "../api/types";
import { classColour, classInk } from "../classes/colours";
import { isPrelabel } from "../images/prelabels";
import { percent } from "../ui/format";
import { rectOnScreen } from "../viewport/view";

const HANDLES = [0, 50, 100]
  .flatMap((x) => [0, 50, 100].map((y) => ({ x, y })))
  .filter(({ x, y }) => x !== 50 || y !== 50);
/** On a narrower box, a tag would hide the neighbours. */
const MIN_TAGGED_WIDTH = 48;

interface Props {
  box: Box;
  /** Screen pixels for a pixel of the image, whose corner is the origin. */
  scale: number;
  name?: string;
  /** `aimed` would be selected by a click, and `offered` would be made by one. */
  look?: "selected" | "aimed" | "offered";
}

export const BoxShape = memo(function BoxShape({ box, scale, name, look }: Props) {
  const place = rectOnScreen({ k: scale, x: 0, y: 0 }, box);
  const proposed = isPrelabel(box);
  const colour = classColour(box.class_id);
  return (
    <div
      className={`box ${proposed ? "prelabel" : ""} ${look ?? ""}`}
      style={{ ...place, color: colour }}
    >
      {name && (look || place.width >= MIN_TAGGED_WIDTH) && (
        <span className="tag clip" style={{ background: colour, color: classInk(box.class_id) }}>
          {name} {proposed && box.score ? percent(box.score) : ""}
        </span>
      )}
      {look === "selected" &&
        HANDLES.map(({ x, y }) => (
          <span key={`${x} ${y}`} className="handle" style={{ left: `${x}%`, top: `${y}%` }} />
        ))}
    </div>
  );
});
