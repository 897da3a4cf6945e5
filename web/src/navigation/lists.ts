import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { filterFor, type ImageFilter, type Images, listingQuery, PAGE } from "../api/atlas";
import { useRecheck, useSuggestions } from "../api/queries";
import { useUnsaved } from "../saving/saves";
import { isOpen, openFirst } from "./batch";
import { useMapOptions } from "./options";
import { usePlace } from "./place";

const NONE: number[] = [];

/** The whole list that the URL names; undefined while it loads. */
function useListed(): Images | undefined {
  const { list, selection } = usePlace();
  const { filter } = useMapOptions();
  const suggestions = useSuggestions().data;
  const batch = useMemo(() => suggestions && openFirst(suggestions), [suggestions]);
  const recheck = useRecheck(list === "recheck").data;
  if (list === "selection") return selection ?? NONE;
  if (list === "suggested") return batch;
  if (list === "recheck") return recheck;
  if (list === "all") return filter ?? {};
  if (list === "val" || list === "test") return { ...filter, split: list };
  return (filter?.state ?? list) === list ? { ...filter, state: list } : NONE;
}

/** That list, and the page of it that is on show. `ids` is undefined while it loads. */
export function useList() {
  const { list, page } = usePlace();
  const images = useListed();
  const named = Array.isArray(images) ? images : undefined;
  const part = useMemo(() => named?.slice(page * PAGE, (page + 1) * PAGE), [named, page]);
  const { data: listing, error } = useQuery({
    ...(part ? listingQuery(filterFor(part)) : listingQuery(images as ImageFilter, page)),
    meta: { list },
    // While a filter is typed, its last matches stay.
    placeholderData: (last, query) => (query?.meta?.list === list ? last : undefined),
  });
  return {
    images,
    listing,
    error,
    ids: part ?? listing?.id,
    total: named?.length ?? listing?.total,
  };
}

/**
 * Tells whether an image still waits for a person, counting edits that are on their way. It knows
 * the suggestions, the list's page and `others`.
 */
export function useIsWaiting(others: number[] = NONE): (id: number) => boolean {
  const { listing } = useList();
  const more = useQuery(listingQuery(others.length ? filterFor(others) : undefined)).data;
  const suggestions = useSuggestions().data;
  const unsaved = useUnsaved();
  const states = useMemo(() => {
    const known = new Map(listing?.id.map((id, index) => [id, listing.state[index]]));
    more?.id.forEach((id, index) => known.set(id, more.state[index]));
    for (const { id, state } of suggestions ?? []) known.set(id, state);
    return known;
  }, [listing, more, suggestions]);
  return (id) => isOpen(unsaved[id]?.edits.at(-1)?.state ?? states.get(id));
}
