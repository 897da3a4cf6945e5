import type { MapPoints } from "../api/atlas";
import type { Utility } from "../api/strategies";
import { classColour } from "../classes/colours";
import type { Colouring } from "../navigation/options";
import { clamp } from "../viewport/view";
import { clusterColour, confidenceColour, GREY } from "./colours";

const SHAPES = { circle: 0, diamond: 1, triangle: 2, cross: 3, square: 4 };

/** The kinds of point, in the server's order, the topmost last. Sizes are in CSS pixels. */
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
  /** As the server has resolved the selection. */
  selected?: boolean;
  confidence?: number;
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

const NAMES = Object.keys(LAYERS) as Layer[];
const CROWD = 1500;

const PAINTS = {
  label: ["class_id", (id: number) => id > 0 && classColour(id)],
  predicted: ["predicted_id", (id: number) => id > 0 && classColour(id)],
  uncertainty: ["confidence", (value: number) => value >= 0 && confidenceColour(value)],
  utility: ["utility", (rank: number) => rank >= 0 && confidenceColour(1 - rank)],
  cluster: ["cluster", (cluster: number) => cluster >= 0 && clusterColour(cluster)],
} as const;

/** The points of the layers that are switched on, each once, in drawing order. */
export function dotsOf(
  samples: MapPoints[],
  colouring: Colouring,
  hidden: ReadonlySet<string>,
  utility?: Utility | null,
): Dot[] {
  const ranks = new Map(utility?.id.map((id, index) => [id, utility.value[index]]));
  const [column, paint] = PAINTS[colouring];
  const seen = new Set<number>();
  // Within a layer, what has a colour or matches a filter lies above what doesn't.
  const piles = NAMES.flatMap((): Dot[][] => [[], [], []]);
  for (const points of samples) {
    for (let index = 0; index < points.id.length; index++) {
      const [id, code] = [points.id[index]!, points.layer[index]!];
      const layer = NAMES[code]!;
      if (hidden.has(layer) || seen.has(id)) continue;
      seen.add(id);
      const own = paint((column === "utility" ? ranks.get(id) : points[column][index]) ?? NaN);
      const matches = points.matches[index] === 1;
      piles[3 * code + (matches ? (own ? 2 : 1) : 0)]!.push({
        id,
        x: points.x[index]!,
        y: points.y[index]!,
        layer,
        colour: own || (colouring === "label" ? LAYERS[layer].colour : GREY),
        matches,
        selected: points.selected[index] === 1,
        confidence: points.confidence[index],
      });
    }
  }
  return piles.flat();
}

/** `crowd` is how many of the dots are in view. */
export function marksOf(dots: Dot[], selected: ReadonlySet<number>, crowd: number): Marks {
  const marks = {
    position: new Float32Array(2 * dots.length),
    colour: new Uint8Array(4 * dots.length),
    look: new Float32Array(3 * dots.length),
  };
  const colours = new DataView(marks.colour.buffer);
  // Small points keep a crowded map readable. The rarer kinds still stand out.
  const crowding = clamp((CROWD / crowd) ** 0.4, 0.35, 1);
  const counts = new Map<Layer, number>();
  for (const { layer } of dots) counts.set(layer, (counts.get(layer) ?? 0) + 1);
  dots.forEach(({ id, x, y, layer, colour, matches }, slot) => {
    const { size, shape } = LAYERS[layer];
    const least = layer === "suggested" ? 1 : counts.get(layer)! < CROWD / 3 ? 0.7 : 0;
    const chosen = selected.has(id);
    // In a crowd, plain points let the heat, the colours and their own density show through.
    const plain = colour === GREY && !least ? Math.min(1, 1.5 * crowding) : 1;
    const alpha = chosen ? 255 : !matches ? FILTERED_OUT : (selected.size ? FADED : 255) * plain;
    marks.position[2 * slot] = x;
    marks.position[2 * slot + 1] = y;
    colours.setUint32(4 * slot, parseInt(colour.slice(1), 16) * 256 + Math.round(alpha));
    marks.look[3 * slot] = size * Math.max(crowding, least);
    marks.look[3 * slot + 1] = SHAPES[shape];
    marks.look[3 * slot + 2] = Number(chosen);
  });
  return marks;
}
