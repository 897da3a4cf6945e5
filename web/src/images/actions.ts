import { useMutation } from "@tanstack/react-query";
import { create } from "zustand";
import type { BulkChange, Span } from "../api/atlas";
import { answer, api } from "../api/client";
import { usePlace } from "../navigation/place";
import { useUnsaved } from "../saving/saves";
import { count, number } from "../ui/format";

export type Verdict = "empty" | "skipped";

interface Notice {
  text: string;
  failed?: boolean;
  /** What Undo would take back. */
  changed?: BulkChange["changed"];
  /** The same, for an action on more than a page. */
  spans?: Span[];
}

/** The outcome of the last action. It outlasts a visit to the editor, and so does its Undo. */
export const useNotice = create<{ notice?: Notice }>(() => ({}));

export const tell = (notice?: Notice) => useNotice.setState({ notice });
const onError = (error: Error) => tell({ text: error.message, failed: true });

export function outcome(verdict: Verdict, changed: number, left: number) {
  const images = count(changed, "image");
  if (verdict === "skipped") {
    return `Skipped ${images}.${left ? ` Left ${number(left)} already settled or being saved.` : ""}`;
  }
  const rest = left ? ` Left ${number(left)} with boxes, done or unreadable.` : "";
  return `Marked ${images} “nothing here”.${rest}`;
}

export const restored = (changed: number, left: number) =>
  `Restored ${count(changed, "image")}.${left ? ` Left ${number(left)} changed since.` : ""}`;

/** What can be done to images without opening them. */
export function useImageActions() {
  const { select } = usePlace();
  const unsaved = useUnsaved();
  const similar = useMutation({
    mutationFn: (ids: number[]) => answer(api.POST("/api/similar", { body: { ids } })),
    onSuccess: (found, ids) => select([...ids, ...found]),
    onError,
  });
  const mark = useMutation({
    // An edit that is still on its way may hold boxes that the server doesn't know of.
    mutationFn: ({ ids, verdict }: { ids: number[]; verdict: Verdict }) =>
      answer(api.POST("/api/bulk", { body: { ids: ids.filter((id) => !unsaved[id]), verdict } })),
    onSuccess: ({ changed }, { ids, verdict }) =>
      tell({ text: outcome(verdict, changed.length, ids.length - changed.length), changed }),
    onError,
  });
  const undo = useMutation({
    mutationFn: (changed: BulkChange["changed"]) =>
      answer(api.POST("/api/bulk/undo", { body: { changed } })),
    onSuccess: ({ changed, left }) => tell({ text: restored(changed.length, left) }),
    onError: (error, changed) => tell({ text: error.message, failed: true, changed }),
  });
  return { similar, mark, undo };
}
