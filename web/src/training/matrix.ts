import type { Confusion } from "../api/training";

export const MOST_SHOWN = 8;

export const cellKey = ({ true: actual, predicted }: Pick<Confusion, "true" | "predicted">) =>
  `${actual ?? "none"}-${predicted ?? "none"}`;

export const mistakesAmong = (cells: Confusion[]) =>
  cells.filter((cell) => cell.true !== cell.predicted).sort((a, b) => b.boxes - a.boxes);

/** The matrix's classes: the one in focus, those it is mixed up with, then the worst mistakes'. */
export function shownClasses(cells: Confusion[], focus?: number): number[] {
  const mistakes = mistakesAmong(cells);
  const related = mistakes.filter((cell) => cell.true === focus || cell.predicted === focus);
  const ranked = [...related, ...mistakes, ...cells].flatMap((cell) => [cell.true, cell.predicted]);
  const ids = new Set([focus, ...ranked].filter((id) => typeof id === "number"));
  return [...ids].slice(0, MOST_SHOWN).sort((a, b) => a - b);
}
