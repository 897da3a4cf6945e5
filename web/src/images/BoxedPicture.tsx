import type { Corners } from "../api/types";
import { classColour } from "../classes/colours";
import "../assure/audit.css";

/** Above this many boxes, their names would hide the picture. */
const MOST_NAMED = 40;

interface Props {
  source: string;
  name: string;
  width: number;
  height: number;
  boxes: (Corners & { class_id: number; text: string })[];
  onShown?: () => void;
}

/** A whole picture with named boxes, to look at. It fills the room that it is given. */
export function BoxedPicture({ source, name, width, height, boxes, onShown }: Props) {
  const letter = Math.max(width / 1.6, height) / 36;
  return (
    <svg className="evidence fill" viewBox={`0 0 ${width} ${height}`} aria-label={name}>
      <image href={source} width={width} height={height} onLoad={onShown} />
      {boxes.map(({ x1, y1, x2, y2, class_id, text }, index) => (
        <g key={index}>
          <rect
            className="other"
            {...{ x: x1, y: y1, width: x2 - x1, height: y2 - y1 }}
            style={{ stroke: classColour(class_id), strokeWidth: 2.5 }}
          />
          {boxes.length <= MOST_NAMED && (
            <text x={x1 + letter / 3} y={y1 + letter * 1.1} fontSize={letter}>
              {text}
            </text>
          )}
        </g>
      ))}
    </svg>
  );
}
