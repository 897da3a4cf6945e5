import { ClassSearch } from "../classes/ClassSearch";
import type { Viewport } from "../viewport/useViewport";
import { clamp, type Rect, rectOnScreen } from "../viewport/view";

const WIDTH = 240;
/** With all of its choices. */
const HEIGHT = 280;
const GAP = 8;

interface Props {
  rect: Rect;
  viewport: Viewport;
  onNamed: (classId: number) => void;
  onCancel: () => void;
}

/** Asks for a box's class right beside the box. */
export function ClassPrompt({ rect, viewport: { view, size }, onNamed, onCancel }: Props) {
  const box = rectOnScreen(view, rect);
  const last = size.width - WIDTH - GAP;
  const right = box.left + box.width + GAP;
  const left = clamp(right <= last ? right : box.left - WIDTH - GAP, GAP, last);
  const top = clamp(box.top, GAP, size.height - HEIGHT - GAP);
  return (
    <div className="floating popup stack tight" style={{ left, top, width: WIDTH }}>
      <strong>What is this?</strong>
      <ClassSearch label="Class name" autoFocus onPick={onNamed} onCancel={onCancel} />
    </div>
  );
}
