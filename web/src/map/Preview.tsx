import type { ReactNode } from "react";
import { clamp, type Point, type Size } from "../viewport/view";

const WIDTH = 240;
const HEIGHT = 224;

interface Props {
  children: ReactNode;
  at: Point;
  /** How far from `at` the preview keeps. */
  gap: number;
  within: Size;
}

/** What is under the pointer, on the side of its point where there is room. */
export function Preview({ children, at: [x, y], gap, within }: Props) {
  const left = x + gap + WIDTH > within.width ? x - gap - WIDTH : x + gap;
  const top = clamp(y - HEIGHT / 2, 8, within.height - HEIGHT - 8);
  return (
    <div
      className="preview floating"
      role="tooltip"
      style={{ left, top, width: WIDTH, height: HEIGHT }}
    >
      {children}
    </div>
  );
}

export function PreviewNote({ children }: { children: ReactNode }) {
  return (
    <span className="row muted">
      <span className="grow">{children}</span>
      <kbd>M</kbd> More like this
    </span>
  );
}
