import { cutoutUrl } from "../api/client";
import type { Corners } from "../api/types";
import "./cutout.css";

/** The percentage of the server's picture that the box's longer side takes. */
const FILL = 80;

interface Props {
  imageId: number;
  box: Corners;
  /** Of the outline; white by default. */
  colour?: string;
  dashed?: boolean;
}

/** A box with a little of what is around it: a square as wide as the room that it is given. */
export function Cutout({ imageId, box, colour, dashed }: Props) {
  const [width, height] = [box.x2 - box.x1, box.y2 - box.y1];
  const share = (side: number) => `${(FILL * side) / Math.max(width, height)}%`;
  return (
    <span className="cutout">
      <img className="fill" src={cutoutUrl(imageId, box)} alt="" draggable={false} />
      <span
        style={{
          width: share(width),
          height: share(height),
          borderColor: colour,
          borderStyle: dashed ? "dashed" : undefined,
        }}
      />
    </span>
  );
}
