import type { Status } from "./types";

const AFFECTED: Record<keyof Status["serials"], string[]> = {
  labels: [
    "audit",
    "card",
    "classes",
    "confidence",
    "health",
    "history",
    "imports",
    "map",
    "objects",
    "offers",
    "people",
    "recheck",
    "rest",
    "round",
    "serving",
    "sign-off",
    "suggestions",
    "training",
  ],
  map: ["map"],
  objects: ["objects"],
  predictions: ["card", "confidence", "map", "offers", "recheck"],
  suggestions: ["map", "round", "suggestions"],
};

/** The queries that are out of date after a change of status. */
export function staleQueries(before: Status, after: Status): string[] {
  const parts = Object.keys(AFFECTED) as (keyof typeof AFFECTED)[];
  const stale = parts
    .filter((part) => before.serials[part] !== after.serials[part])
    .flatMap((part) => AFFECTED[part]);
  if (before.model?.version !== after.model?.version) stale.push("classes", "training");
  return stale;
}
