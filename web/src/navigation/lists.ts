import { useMemo } from "react";
import { useMapPoints, useRecheck, useSuggestions } from "../api/queries";
import type { State } from "../api/types";
import { useUnsaved } from "../saving/saves";
import { usePlace } from "./place";

const isOpen = (state?: State) => state !== "done" && state !== "skipped";

/** The ids in the list that the URL names; undefined while it loads. */
export function useListIds(): number[] | undefined {
  const { list, selection } = usePlace();
  const points = useMapPoints().data;
  const suggestions = useSuggestions().data;
  const recheck = useRecheck(list === "recheck").data;
  return useMemo(() => {
    if (list === "selection") return selection ?? [];
    if (list === "suggested") return suggestions?.map((suggestion) => suggestion.id);
    if (list === "recheck") return recheck;
    return points?.id.filter((_, index) => list === "all" || points.state[index] === list);
  }, [list, selection, points, suggestions, recheck]);
}

/** Tells whether an image still waits for a person, counting edits that are on their way. */
export function useIsWaiting(): (id: number) => boolean {
  const points = useMapPoints().data;
  const suggestions = useSuggestions().data;
  const unsaved = useUnsaved();
  const states = useMemo(() => {
    const known = new Map(points?.id.map((id, index) => [id, points.state[index]]));
    for (const { id, state } of suggestions ?? []) known.set(id, state);
    return known;
  }, [points, suggestions]);
  return (id) => isOpen(unsaved[id]?.edits.at(-1)?.state ?? states.get(id));
}
