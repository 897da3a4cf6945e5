import { useSearchParams } from "wouter";
import { navigate, useHistoryState } from "wouter/use-browser-location";

export const LISTS = {
  suggested: "Suggested",
  selection: "Selection",
  done: "Done",
  draft: "Drafts",
  skipped: "Skipped",
  all: "All",
  recheck: "Quick pass",
};
export type ListName = keyof typeof LISTS;

/** Lists of ids are too long for a URL. The history entry keeps them over reload and Back. */
interface Kept {
  selection?: number[];
  /** The images that the editor steps through, as they stood when it opened. */
  queue?: number[];
}

const query = (list: ListName) => (list === "suggested" ? "" : `?show=${list}`);

/** Where the person is, and the ways to go elsewhere. */
export function usePlace() {
  const show = useSearchParams()[0].get("show") ?? "";
  const list = Object.hasOwn(LISTS, show) ? (show as ListName) : "suggested";
  const { selection, queue } = useHistoryState<Kept | null>() ?? {};
  return {
    list,
    selection,
    queue,
    showList: (name: ListName) => navigate(`/${query(name)}`, { state: { selection } }),
    select: (ids: number[]) =>
      navigate(`/${query(ids.length ? "selection" : "suggested")}`, {
        state: { selection: ids.length ? ids : undefined },
      }),
    openImage: (id: number, among: number[], name = list) =>
      navigate(`/label/${id}${query(name)}`, { state: { selection, queue: among } }),
    // Stepping replaces the entry, so that Back leads to the map.
    stepTo: (id: number, among: number[]) =>
      navigate(`/label/${id}${query(list)}`, { state: { selection, queue: among }, replace: true }),
  };
}
