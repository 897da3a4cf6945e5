import { useSearchParams } from "wouter";
import { here, navigate, useHistoryState } from "./navigate";
import { oneOf, OPTIONS } from "./options";

export const LISTS = {
  suggested: "Suggested",
  selection: "Selection",
  done: "Done",
  draft: "Drafts",
  skipped: "Skipped",
  all: "All",
  val: "Validation",
  test: "Test",
  recheck: "Quick pass",
};
export type ListName = keyof typeof LISTS;

/** Lists of ids are too long for a URL. The history entry keeps them over reload and Back. */
interface Kept {
  selection?: number[];
  /** The images that the editor steps through, as they stood when it opened. */
  queue?: number[];
  /** Where the editor leads back to, if not to the map. */
  from?: string;
}

/** The map's options go along, so that the way back from the editor leads to the same view. */
function query(list: ListName) {
  const present = new URLSearchParams(location.search);
  const params = new URLSearchParams(list === "suggested" ? {} : { show: list });
  for (const name of OPTIONS) if (present.has(name)) params.set(name, present.get(name)!);
  return params.size ? `?${params}` : "";
}

/** Opens the editor from another view, to which it then leads back. */
export const visitEditor = (id: number, among: number[]) =>
  navigate(`/label/${id}?show=selection`, {
    state: { selection: among, queue: among, from: here() },
  });

/** Where the person is, and the ways to go elsewhere. */
export function usePlace() {
  const list = oneOf(LISTS, useSearchParams()[0].get("show")) ?? "suggested";
  const { selection, queue, from } = useHistoryState<Kept | null>() ?? {};
  return {
    list,
    selection,
    queue,
    from,
    showList: (name: ListName) => navigate(`/${query(name)}`, { state: { selection } }),
    select: (ids: number[]) =>
      navigate(`/${query(ids.length ? "selection" : "suggested")}`, {
        state: { selection: ids.length ? ids : undefined },
      }),
    openImage: (id: number, among: number[], name = list) =>
      navigate(`/label/${id}${query(name)}`, { state: { selection, queue: among } }),
    // Stepping replaces the entry, so that Back leads to the map.
    stepTo: (id: number, among: number[]) =>
      navigate(`/label/${id}${query(list)}`, {
        state: { selection, queue: among, from },
        replace: true,
      }),
  };
}
