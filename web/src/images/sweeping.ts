/** Bulk actions on more than a page of images. They go on while other views are open. */

import { create } from "zustand";
import { filterFor, type Images, type Span } from "../api/atlas";
import { answer, api } from "../api/client";
import type { Step } from "../api/useTask";
import { outbox } from "../saving/saves";
import { outcome, restored, tell, type Verdict } from "./actions";

export const useSweeping = create<{ step?: Step; stopped?: boolean }>(() => ({}));

/** Takes steps until one says that it was the last, or the person stops. Tells why one failed. */
async function repeat(progress: () => Step, take: () => Promise<boolean>) {
  tell();
  try {
    do useSweeping.setState({ step: progress() });
    while (
      // oxlint-disable-next-line no-await-in-loop -- Each request goes on from the last.
      (await take()) &&
      !useSweeping.getState().stopped
    );
    return "";
  } catch (error) {
    return ` ${(error as Error).message}`;
  } finally {
    useSweeping.setState({}, true);
  }
}

export async function sweep(images: Images, total: number, verdict: Verdict) {
  const spans: Span[] = [];
  let [changed, left, after] = [0, 0, 0];
  const problem = await repeat(
    () => ({ name: verdict === "empty" ? "Marking" : "Skipping", done: changed + left, total }),
    async () => {
      const body = { images: withoutUnsaved(images), verdict, after };
      const part = await answer(api.POST("/api/bulk/some", { body }));
      if (part.changed) spans.push(part.span);
      [changed, left, after] = [changed + part.changed, left + part.left, part.after ?? 0];
      return part.after !== null;
    },
  );
  tell({ text: outcome(verdict, changed, left) + problem, failed: !!problem, spans });
}

export async function unsweep(all: Span[]) {
  let [spans, changed, left] = [all, 0, 0];
  const problem = await repeat(
    () => ({ name: "Restoring pages", done: all.length - spans.length, total: all.length }),
    async () => {
      const part = await answer(api.POST("/api/bulk/some/undo", { body: spans[0]! }));
      [spans, changed, left] = [spans.slice(1), changed + part.changed, left + part.left];
      return spans.length > 0;
    },
  );
  tell({ text: restored(changed, left) + problem, failed: !!problem, spans });
}

/** An edit that is still on its way may hold boxes that the server doesn't know of. */
function withoutUnsaved(images: Images) {
  const filter = filterFor(images);
  const ids = Object.keys(outbox.store.getState()).map(Number);
  const steps = [...(filter.steps ?? [{ split: null }]), { ids, split: null, remove: true }];
  return ids.length ? { ...filter, steps } : filter;
}
