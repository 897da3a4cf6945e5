import { useMemo } from "react";
import { useFound } from "../api/atlas";
import { useMapPoints, useRecheck, useSuggestions } from "../api/queries";
import { useStatus } from "../api/status";
import { useUnsaved } from "../saving/saves";
import { isOpen, openFirst } from "./batch";
import { useMapOptions } from "./options";
import { usePlace } from "./place";

/** The images that the filter leaves: of the pool, or of the split whose list is shown. */
export function useFiltered() {
  const { list } = usePlace();
  const { filter } = useMapOptions();
  return useFound(list === "val" || list === "test" ? { ...filter, split: list } : filter);
}

/** The ids in the list that the URL names; undefined while it loads. */
export function useListIds(): number[] | undefined {
  const { list, selection } = usePlace();
  const points = useMapPoints().data;
  const suggestions = useSuggestions().data;
  const recheck = useRecheck(list === "recheck").data;
  const { data: found, isEnabled } = useFiltered();
  const images = isEnabled ? found : points;
  return useMemo(() => {
    if (list === "selection") return selection ?? [];
    if (list === "suggested") return suggestions && openFirst(suggestions);
    if (list === "recheck") return recheck;
    if (list === "all" || list === "val" || list === "test") return images?.id;
    return images?.id.filter((_, index) => images.state[index] === list);
  }, [list, selection, images, suggestions, recheck]);
}

/** Tells whether an image still waits for a person, counting edits that are on their way. */
export function useIsWaiting(): (id: number) => boolean {
  const points = useMapPoints().data;
  const suggestions = useSuggestions().data;
  // A chart can put validation images into the selection, and they are not on the map.
  const held = useFound(useStatus().splits.val ? { split: "val" } : undefined).data;
  const unsaved = useUnsaved();
  const states = useMemo(() => {
    const known = new Map(points?.id.map((id, index) => [id, points.state[index]]));
    held?.id.forEach((id, index) => known.set(id, held.state[index]));
    for (const { id, state } of suggestions ?? []) known.set(id, state);
    return known;
  }, [points, held, suggestions]);
  return (id) => isOpen(unsaved[id]?.edits.at(-1)?.state ?? states.get(id));
}
