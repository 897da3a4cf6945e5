import { useCard } from "../api/cards";
import { Thumbnail } from "../images/Thumbnail";
import type { Point, Size } from "../viewport/view";

const WIDTH = 200;
const HEIGHT = 180;
const GAP = 14;

/** The image under the pointer, on the side of its point where there is room. */
export function Preview({ id, at: [x, y], within }: { id: number; at: Point; within: Size }) {
  const left = x + GAP + WIDTH > within.width ? x - GAP - WIDTH : x + GAP;
  const top = y + GAP + HEIGHT > within.height ? y - GAP - HEIGHT : y + GAP;
  const name = useCard(id).data?.name;
  return (
    <div
      className="preview floating"
      role="tooltip"
      style={{ left, top, width: WIDTH, height: HEIGHT }}
    >
      <Thumbnail id={id} />
      <span className="clip">{name}</span>
    </div>
  );
}
