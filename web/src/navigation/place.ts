import { useSearchParams } from "wouter";
import type { Images } from "../api/atlas";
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
  selection?: Images;
  /** The images that the editor steps through, as they stood when it opened. */
  queue?: number[];
  /** Where the editor leads back to, if not to the map. */
  from?: string;
}

/** The map's options go along, so that the way back from the editor leads to the same view. */
function query(list: ListName, page = 0) {
  const present = new URLSearchParams(location.search);
  const params = new URLSearchParams(list === "suggested" ? {} : { show: list });
  for (const name of OPTIONS) if (present.has(name)) params.set(name, present.get(name)!);
  if (page) params.set("page", `${page + 1}`);
  return params.size ? `?${params}` : "";
}

/** Opens the editor from another view, to which it then leads back. */
export const visitEditor = (id: number, among: number[]) =>
  navigate(`/label/${id}?show=selection`, {
    state: { selection: among, queue: among, from: here() },
  });

/** Where the person is, and the ways to go elsewhere. */
export function usePlace() {
  const [params] = useSearchParams();
  const list = oneOf(LISTS, params.get("show")) ?? "suggested";
  const page = /^[1-9]\d{0,5}$/.test(params.get("page") ?? "") ? Number(params.get("page")) - 1 : 0;
  const pageOf = (name: ListName) => (name === list ? page : 0);
  const { selection, queue, from } = useHistoryState<Kept | null>() ?? {};
  return {
    list,
    selection,
    queue,
    from,
    /** Of the list, from 0. */
    page,
    showList: (name: ListName) =>
      navigate(`/${query(name, pageOf(name))}`, { state: { selection } }),
    turnTo: (wanted: number) =>
      navigate(`/${query(list, wanted)}`, { state: { selection }, replace: true }),
    select: (images: Images) => {
      const none = Array.isArray(images) && !images.length;
      navigate(`/${query(none ? "suggested" : "selection")}`, {
        state: { selection: none ? undefined : images },
      });
    },
    openImage: (id: number, among: number[], name = list) =>
      navigate(`/label/${id}${query(name, pageOf(name))}`, { state: { selection, queue: among } }),
    // Stepping replaces the entry, so that Back leads to the map.
    stepTo: (id: number, among: number[]) =>
      navigate(`/label/${id}${query(list, page)}`, {
        state: { selection, queue: among, from },
        replace: true,
      }),
  };
}
