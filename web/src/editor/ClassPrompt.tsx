import { useId } from "react";
import { useClasses } from "../api/queries";
import { NameForm } from "../classes/NameForm";
import type { Viewport } from "../viewport/useViewport";
import { clamp, type Rect, rectOnScreen } from "../viewport/view";

const WIDTH = 240;
const HEIGHT = 80;
const GAP = 8;

interface Props {
  rect: Rect;
  viewport: Viewport;
  onNamed: (classId: number) => void;
  onCancel: () => void;
}

/** Asks for a box's class right below the box. */
export function ClassPrompt({ rect, viewport: { view, size }, onNamed, onCancel }: Props) {
  const known = useId();
  const classes = useClasses();
  const box = rectOnScreen(view, rect);
  const left = clamp(box.left, GAP, size.width - WIDTH - GAP);
  const top = clamp(box.top + box.height + GAP, GAP, size.height - HEIGHT - GAP);
  return (
    <div className="floating class-prompt stack tight" style={{ left, top, width: WIDTH }}>
      <strong>What is this?</strong>
      <NameForm
        label="Class name"
        list={known}
        autoFocus
        onNamed={onNamed}
        onKeyDown={({ key }) => key === "Escape" && onCancel()}
      />
      <datalist id={known}>
        {classes.map(({ id, name }) => (
          <option key={id}>{name}</option>
        ))}
      </datalist>
    </div>
  );
}
