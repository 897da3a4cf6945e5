import { useMemo } from "react";
import type { Heat } from "../api/atlas";
import type { View } from "../viewport/view";
import { contoursOf } from "./contours";

/** Filled contours. Each is see-through, so the red deepens where they pile up. */
export function HeatLayer({ heat, view: { k, x, y } }: { heat: Heat; view: View }) {
  const paths = useMemo(
    () => contoursOf(heat).map((rings) => rings.map((ring) => `M${ring.join(" ")}Z`).join("")),
    [heat],
  );
  return (
    <svg className="fill heat" role="img" aria-label="Uncertainty heat map">
      <g transform={`translate(${x} ${y}) scale(${k})`}>
        {paths.map((path, level) => (
          <path key={level} d={path} />
        ))}
      </g>
    </svg>
  );
}
