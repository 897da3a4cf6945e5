import { useMemo } from "react";
import { useSearchParams } from "wouter";
import type { HeatMode, ImageFilter } from "../api/atlas";
import type { State } from "../api/types";
import { navigate } from "./navigate";

export const COLOURINGS = {
  label: "Your labels",
  predicted: "Predicted class",
  uncertainty: "Uncertainty",
  utility: "Utility",
  cluster: "Cluster",
};
export type Colouring = keyof typeof COLOURINGS;

export const HEAT_MODES: Record<HeatMode, string> = { density: "Total", mean: "Per image" };

export const STATES: Record<State, string> = {
  unlabeled: "Unlabeled",
  draft: "Draft",
  done: "Done",
  skipped: "Skipped",
};

export const SOURCES = { added: "Added", kept: "From use" };

export const FILTERS = ["name", "class", "state", "source", "from", "to"] as const;
export const OPTIONS = ["colour", "heat", "hide", ...FILTERS] as const;
export type Changes = Partial<Record<(typeof OPTIONS)[number] | "show", string>>;

/** A URL can hold anything, so a value counts only if it is one of those on offer. */
export const oneOf = <Key extends string>(choices: Record<Key, unknown>, value: string | null) =>
  value !== null && Object.hasOwn(choices, value) ? (value as Key) : undefined;

function share(percent: string | null) {
  const value = parseFloat(percent ?? "");
  return Number.isNaN(value) ? undefined : Math.min(Math.max(value / 100, 0), 1);
}

export function filterOf(params: URLSearchParams): ImageFilter | undefined {
  const classId = params.get("class") ?? "";
  const source = oneOf(SOURCES, params.get("source"));
  const filter = {
    name: params.get("name")?.trim() || undefined,
    class_id: /^\d{1,9}$/.test(classId) ? Number(classId) : undefined,
    state: oneOf(STATES, params.get("state")),
    kept: source && source === "kept",
    min_confidence: share(params.get("from")),
    max_confidence: share(params.get("to")),
  };
  return Object.values(filter).some((value) => value !== undefined) ? filter : undefined;
}

/** Replaces the history entry, so that Back doesn't step through every keystroke. */
function change(changes: Changes) {
  const params = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value) params.set(name, value);
    else params.delete(name);
  }
  if (FILTERS.some((name) => name in changes)) params.delete("page");
  navigate(params.size ? `/?${params}` : "/", { replace: true, state: history.state });
}

/** How the map is shown and filtered. It lives in the URL. */
export function useMapOptions() {
  const [params] = useSearchParams();
  const hide = params.get("hide");
  return {
    params,
    colouring: oneOf(COLOURINGS, params.get("colour")) ?? "label",
    heatMode: oneOf(HEAT_MODES, params.get("heat")) ?? "density",
    hidden: useMemo(() => new Set(hide?.split(".")), [hide]),
    filter: filterOf(params),
    change,
  };
}
