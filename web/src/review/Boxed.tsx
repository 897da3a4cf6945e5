import type { Corners } from "../api/types";
import { classColour } from "../classes/colours";
import type { Size } from "../viewport/view";
import "../images/images.css";

interface Props {
  src: string;
  size: Size;
  boxes: (Corners & { class_id: number | null; ignore?: boolean })[];
}

/** The inside of a `.thumbnail`: a picture with exactly these boxes on it. */
export function Boxed({ src, size, boxes }: Props) {
  return (
    <>
      <img className="fill" src={src} alt="" draggable={false} />
      <svg className="fill" viewBox={`0 0 ${size.width} ${size.height}`} aria-hidden>
        {boxes.map(({ x1, y1, x2, y2, class_id, ignore }, index) => (
          <rect
            key={index}
            x={x1}
            y={y1}
            width={x2 - x1}
            height={y2 - y1}
            stroke={class_id === null || ignore ? "#fff" : classColour(class_id)}
            strokeDasharray={ignore ? "2 4" : undefined}
          />
        ))}
      </svg>
    </>
  );
}
