import { create, useStore } from "zustand";
import type { Listing } from "../api/atlas";
import { fetchCard, rememberCard } from "../api/cards";
import { answer, api, ofImage } from "../api/client";
import { queryClient } from "../api/queries";
import type { ImageCard } from "../api/types";
import { keep, offerOrphans } from "./keeping";
import { Outbox, type Server } from "./outbox";

/** Shows a save everywhere at once, ahead of the refetch that the status stream will cause. */
function showSaved(card: ImageCard) {
  const { id, state } = card;
  rememberCard(card);
  queryClient.setQueryData<{ id: number }[]>(["suggestions"], (batch) =>
    batch?.map((suggestion) => (suggestion.id === id ? { ...suggestion, state } : suggestion)),
  );
  // Lists that are not on show stay stale, so that they are fetched again when they are.
  queryClient.setQueriesData<Listing>({ queryKey: ["map", "find"], type: "active" }, (list) =>
    list?.id.includes(id)
      ? { ...list, state: list.state.with(list.id.indexOf(id), state) }
      : undefined,
  );
}

const server: Server = {
  read: fetchCard,
  async write(id, edit, revision) {
    const request = { params: ofImage(id), body: { ...edit, revision } };
    const card = await answer(api.PUT("/api/images/{image_id}/labels", request));
    showSaved(card);
    return card;
  },
};

export const outbox = new Outbox(server);
export const useUnsaved = () => useStore(outbox.store);

/** Whether the browser's storage holds all unsaved edits. */
export const useKept = create(() => true);

/** For each image, how often its edits were given up or taken over. An open editor starts anew. */
export const useRestarts = create<Record<number, number>>(() => ({}));
const restart = (id: number) => useRestarts.setState((counts) => ({ [id]: (counts[id] ?? 0) + 1 }));

/** A card with the edit that is still on its way, if there is one. */
export function withUnsaved(card: ImageCard): ImageCard {
  const unsaved = outbox.store.getState()[card.id];
  return unsaved
    ? {
        ...card,
        ...unsaved.edits.at(-1),
        revision: unsaved.revision,
        unchecked: [],
        pending: [],
        vouched: false,
      }
    : card;
}

export async function discardEdits(id: number) {
  await queryClient.invalidateQueries({ queryKey: ["card", id], refetchType: "all" });
  outbox.discard(id);
  restart(id);
}

/** Sends all that waits: this page's edits, and those that closed pages left behind. */
export function resumeSaving() {
  outbox.flush();
  void offerOrphans(async (entry) => {
    const taken = await outbox.adopt(entry);
    if (taken) restart(entry.id);
    return taken;
  });
}

const isEmpty = () => Object.keys(outbox.store.getState()).length === 0;

outbox.store.subscribe((unsaved) => {
  useKept.setState(keep(unsaved), true);
  if (isEmpty()) resumeSaving();
});

window.addEventListener("beforeunload", (event) => {
  if (!isEmpty()) event.preventDefault();
});
