import type { MapPoints } from "../api/types";
import { classColour } from "../classes/colours";

export const SHAPES = { circle: 0, diamond: 1, triangle: 2, cross: 3 };

/** The kinds of point, from the bottom of the picture to its top. Sizes are in CSS pixels. */
export const LAYERS = {
  unlabeled: { label: "Unlabeled", shape: "diamond", size: 10, colour: "#939bab" },
  skipped: { label: "Skipped", shape: "cross", size: 10, colour: "#939bab" },
  empty: { label: "Nothing here", shape: "circle", size: 9, colour: "#646c7d" },
  done: { label: "Done, by class", shape: "circle", size: 12, colour: classColour(1) },
  suggested: { label: "Suggested", shape: "triangle", size: 19, colour: "#f59a23" },
} as const;
export type Layer = keyof typeof LAYERS;

/** One entry for each point, in drawing order. */
export interface Marks {
  position: Float32Array;
  colour: Uint8Array;
  /** Size, shape, and 1 for a selected point. */
  look: Float32Array;
}

const FADED = 90;

export function layerOf(points: MapPoints, index: number): Layer {
  const state = points.state[index];
  if (state === "done") return points.class_id[index] === null ? "empty" : "done";
  if (state === "skipped") return "skipped";
  return points.suggested[index] ? "suggested" : "unlabeled";
}

function channels(hex: string) {
  const value = parseInt(hex.slice(1), 16);
  return [value >> 16, (value >> 8) & 255, value & 255];
}

export function marksOf(points: MapPoints, selected: ReadonlySet<number>): Marks {
  const total = points.id.length;
  const marks = {
    position: new Float32Array(2 * total),
    colour: new Uint8Array(4 * total),
    look: new Float32Array(3 * total),
  };
  // Small points keep a crowded map readable.
  const crowding = Math.min(1, Math.max(0.35, (1500 / total) ** 0.3));
  let slot = 0;
  for (const [layer, style] of Object.entries(LAYERS)) {
    points.id.forEach((id, index) => {
      if (layerOf(points, index) !== layer) return;
      const colour = layer === "done" ? classColour(points.class_id[index]!) : style.colour;
      const size = layer === "suggested" ? style.size : style.size * crowding;
      const chosen = selected.has(id);
      marks.position.set([points.x[index]!, points.y[index]!], 2 * slot);
      marks.colour.set([...channels(colour), chosen || !selected.size ? 255 : FADED], 4 * slot);
      marks.look.set([size, SHAPES[style.shape], Number(chosen)], 3 * slot++);
    });
  }
  return marks;
}
