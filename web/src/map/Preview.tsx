import { useCard } from "../api/cards";
import { Thumbnail } from "../images/Thumbnail";
import { percent } from "../ui/format";
import { clamp, type Point, type Size } from "../viewport/view";

const WIDTH = 240;
const HEIGHT = 224;

interface Props {
  id: number;
  confidence?: number | null;
  at: Point;
  /** How far from `at` the preview keeps. */
  gap: number;
  within: Size;
}

/** The image under the pointer, on the side of its point where there is room. */
export function Preview({ id, confidence, at: [x, y], gap, within }: Props) {
  const left = x + gap + WIDTH > within.width ? x - gap - WIDTH : x + gap;
  const top = clamp(y - HEIGHT / 2, 8, within.height - HEIGHT - 8);
  const name = useCard(id).data?.name;
  return (
    <div
      className="preview floating"
      role="tooltip"
      style={{ left, top, width: WIDTH, height: HEIGHT }}
    >
      <Thumbnail id={id} />
      <span className="clip">{name}</span>
      <span className="row muted">
        <span className="grow">
          {typeof confidence === "number" && `${percent(confidence)} confidence`}
        </span>
        <kbd>M</kbd> More like this
      </span>
    </div>
  );
}
