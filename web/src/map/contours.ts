import { contours } from "d3-contour";
import type { Heat } from "../api/atlas";
import type { Point } from "../viewport/view";

const LEVELS = [0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875];

/** For each level, the rings around the places that reach it, on the map's plane. */
export function contoursOf({
  x1,
  y1,
  x2,
  y2,
  columns,
  values,
}: Omit<Heat, "images" | "pool">): Point[][][] {
  const rows = values.length / columns;
  // d3 puts a value in the middle of its cell, and the grid has it on a node.
  const onMap = ([column, row]: number[]): Point => [
    x1 + ((column! - 0.5) * (x2 - x1)) / (columns - 1),
    y1 + ((row! - 0.5) * (y2 - y1)) / (rows - 1),
  ];
  return contours()
    .size([columns, rows])
    .thresholds(LEVELS)(values)
    .map(({ coordinates }) => coordinates.flat().map((ring) => ring.map(onMap)));
}
