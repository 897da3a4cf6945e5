import type { State } from "../api/types";

export const isOpen = (state?: State) => state !== "done" && state !== "skipped";

/** A batch's ids with the settled ones last, and otherwise in their order. */
export const openFirst = (batch: { id: number; state: State }[]) =>
  batch.toSorted((a, b) => Number(isOpen(b.state)) - Number(isOpen(a.state))).map(({ id }) => id);

/** A queue with what its batch has gained since. Another round's batch leaves it as it is. */
export function withReplacements(queue: number[], batch: number[]) {
  return queue.every((id) => batch.includes(id)) ? [...new Set([...queue, ...batch])] : queue;
}
