import type { Utility } from "../api/strategies";
import type { MapPoints } from "../api/types";
import { classColour } from "../classes/colours";
import type { Colouring } from "../navigation/options";
import { clusterColour, confidenceColour, GREY } from "./colours";

export const SHAPES = { circle: 0, diamond: 1, triangle: 2, cross: 3, square: 4 };

/** The kinds of point, from the bottom of the picture to its top. Sizes are in CSS pixels. */
export const LAYERS = {
  unlabeled: { label: "Unlabeled", shape: "diamond", size: 11, colour: GREY },
  kept: { label: "From use", shape: "diamond", size: 15, colour: "#d6409f" },
  skipped: { label: "Skipped", shape: "cross", size: 10, colour: GREY },
  empty: { label: "Nothing here", shape: "circle", size: 9, colour: "#646c7d" },
  vouched: { label: "Model labels", shape: "square", size: 10, colour: GREY },
  done: { label: "Done", shape: "circle", size: 12, colour: GREY },
  suggested: { label: "Suggested", shape: "triangle", size: 19, colour: "#f59a23" },
} as const;
export type Layer = keyof typeof LAYERS;

/** An image as the map shows it. */
export interface Dot {
  id: number;
  x: number;
  y: number;
  layer: Layer;
  colour: string;
  /** False if the filter leaves it out. It then shows faintly, and can't be picked. */
  matches: boolean;
}

/** One entry for each point, in drawing order. */
export interface Marks {
  position: Float32Array;
  colour: Uint8Array;
  /** Size, shape, and 1 for a selected point. */
  look: Float32Array;
}

const FADED = 140;
const FILTERED_OUT = 30;

export function layerOf(points: MapPoints, index: number): Layer {
  const state = points.state[index];
  if (state === "done") return points.class_id[index] === null ? "empty" : "done";
  if (state === "skipped") return "skipped";
  if (points.vouched[index]) return "vouched";
  if (points.suggested[index]) return "suggested";
  return points.kept[index] ? "kept" : "unlabeled";
}

const PAINTS = {
  label: ["class_id", classColour],
  predicted: ["predicted_id", classColour],
  uncertainty: ["confidence", confidenceColour],
  utility: ["utility", (rank: number) => confidenceColour(1 - rank)],
  cluster: ["cluster", clusterColour],
} as const;

/** The points of the layers that are switched on, in drawing order. */
export function dotsOf(
  points: MapPoints,
  colouring: Colouring,
  hidden: ReadonlySet<string>,
  matching?: number[],
  utility?: Utility | null,
): Dot[] {
  const ranks = new Map(utility?.id.map((id, index) => [id, utility.value[index]]));
  const [column, paint] = PAINTS[colouring];
  const wanted = matching && new Set(matching);
  const layers = new Map(Object.keys(LAYERS).map((layer) => [layer, [] as Dot[]]));
  points.id.forEach((id, index) => {
    const layer = layerOf(points, index);
    if (hidden.has(layer)) return;
    const value = (column === "utility" ? ranks.get(id) : points[column][index]) ?? null;
    const plain = colouring === "label" ? LAYERS[layer].colour : GREY;
    const colour = value === null ? plain : paint(value);
    const [x, y] = [points.x[index]!, points.y[index]!];
    layers.get(layer)!.push({ id, x, y, layer, colour, matches: wanted?.has(id) ?? true });
  });
  return [...layers.values()].flat();
}

function channels(hex: string) {
  const value = parseInt(hex.slice(1), 16);
  return [value >> 16, (value >> 8) & 255, value & 255];
}

export function marksOf(dots: Dot[], selected: ReadonlySet<number>): Marks {
  const marks = {
    position: new Float32Array(2 * dots.length),
    colour: new Uint8Array(4 * dots.length),
    look: new Float32Array(3 * dots.length),
  };
  // Small points keep a crowded map readable.
  const crowding = Math.min(1, Math.max(0.35, (1500 / dots.length) ** 0.3));
  dots.forEach(({ id, x, y, layer, colour, matches }, slot) => {
    const { size, shape } = LAYERS[layer];
    const chosen = selected.has(id);
    const alpha = chosen ? 255 : !matches ? FILTERED_OUT : selected.size ? FADED : 255;
    marks.position.set([x, y], 2 * slot);
    marks.colour.set([...channels(colour), alpha], 4 * slot);
    marks.look.set(
      [layer === "suggested" ? size : size * crowding, SHAPES[shape], Number(chosen)],
      3 * slot,
    );
  });
  return marks;
}
