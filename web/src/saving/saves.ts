import { create, useStore } from "zustand";
import { fetchCard, rememberCard } from "../api/cards";
import { answer, api, ofImage } from "../api/client";
import { queryClient } from "../api/queries";
import type { ImageCard, MapPoints } from "../api/types";
import { recall, remember } from "../navigation/memory";
import { Outbox, type Server } from "./outbox";

/** Shows a save everywhere at once, ahead of the refetch that the status stream will cause. */
function showSaved(card: ImageCard) {
  const { id, state } = card;
  rememberCard(card);
  queryClient.setQueryData<{ id: number }[]>(["suggestions"], (batch) =>
    batch?.map((suggestion) => (suggestion.id === id ? { ...suggestion, state } : suggestion)),
  );
  queryClient.setQueryData<MapPoints>(["map"], (points) =>
    points?.id.includes(id)
      ? { ...points, state: points.state.with(points.id.indexOf(id), state) }
      : points,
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

export const outbox = new Outbox(server, recall("unsaved", {}));
outbox.store.subscribe((unsaved) => remember("unsaved", unsaved));

window.addEventListener("beforeunload", (event) => {
  if (Object.keys(outbox.store.getState()).length) event.preventDefault();
});

export const useUnsaved = () => useStore(outbox.store);

/** For each image, how often its edits were given up. An open editor starts anew when it grows. */
export const useDiscards = create<Record<number, number>>(() => ({}));

export async function discardEdits(id: number) {
  await queryClient.invalidateQueries({ queryKey: ["card", id], refetchType: "all" });
  outbox.discard(id);
  useDiscards.setState((counts) => ({ [id]: (counts[id] ?? 0) + 1 }));
}
