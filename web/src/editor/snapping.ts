import type { Point, Rect } from "../viewport/view";
import { coincide, contains, hasRoom } from "./geometry";

/** A detection of the project's model or, without a class, a general detector's proposal. */
export type Candidate = Rect & { score?: number | null; class_id?: number };

const MAX_OPTIONS = 5;
/** A proposal around this many boxes is their surroundings, and no object. */
const CROWD = 3;
const OTHER_CLASS = 0.3;

/** 1 in the middle, where people click, and 0 on the edge. */
function centrality({ x1, y1, x2, y2 }: Rect, [x, y]: Point) {
  const along = (at: number, low: number, high: number) =>
    (4 * (at - low) * (high - at)) / (high - low) ** 2;
  return along(x, x1, x2) * along(y, y1, y2);
}

/** The distinct boxes that a click may mean, best first. Objects that have a box are left out. */
export function snapOptions(candidates: Candidate[], at: Point, taken: Rect[], classId?: number) {
  const isGeneral = (candidate: Candidate) => Number(candidate.class_id === undefined);
  const merit = (candidate: Candidate) =>
    (candidate.score ?? 0) *
    centrality(candidate, at) ** 2 *
    (candidate.class_id === classId ? 1 : OTHER_CLASS);
  const isCrowd = (candidate: Candidate) =>
    isGeneral(candidate) &&
    taken.filter(({ x1, y1, x2, y2 }) => contains(candidate, [(x1 + x2) / 2, (y1 + y2) / 2]))
      .length >= CROWD;
  const ranked = candidates
    .filter((candidate) => hasRoom(candidate) && contains(candidate, at) && !isCrowd(candidate))
    .toSorted((a, b) => isGeneral(a) - isGeneral(b) || merit(b) - merit(a));
  const options: Rect[] = [];
  for (const { x1, y1, x2, y2 } of ranked) {
    const rect = { x1, y1, x2, y2 };
    const isSame = (other: Rect) => coincide(rect, other);
    if (!options.some(isSame) && !taken.some(isSame)) options.push(rect);
    if (options.length === MAX_OPTIONS) break;
  }
  return options;
}
