import { queryOptions, useQuery } from "@tanstack/react-query";
import { answer, api, ofImage } from "./client";
import { ApiError } from "./errors";
import { queryClient } from "./queries";
import type { ImageCard } from "./types";

const MAX_IDS = 500;

let batch: { ids: number[]; cards: Promise<ImageCard[]> } | undefined;

export const fetchCard = (id: number) =>
  answer(api.GET("/api/images/{image_id}", { params: ofImage(id) }));

/** Cards that are wanted in the same moment travel in one request. */
async function fetchTogether(id: number): Promise<ImageCard> {
  if (!batch || batch.ids.length >= MAX_IDS) {
    const ids: number[] = [];
    const cards = new Promise((resolve) => setTimeout(resolve)).then(() => {
      if (batch?.ids === ids) batch = undefined;
      return answer(api.POST("/api/cards", { body: { ids } }));
    });
    batch = { ids, cards };
  }
  const { ids, cards } = batch;
  const index = ids.push(id) - 1;
  try {
    return (await cards)[index]!;
  } catch (error) {
    // One unknown id fails the whole request, and should not take the others with it.
    if (error instanceof ApiError && error.status === 404 && ids.length > 1) return fetchCard(id);
    throw error;
  }
}

/** A slow answer must not take the place of one to a later save. */
function newest(card: ImageCard): ImageCard {
  const known = queryClient.getQueryData<ImageCard>(["card", card.id]);
  return known?.path === card.path && known.revision > card.revision ? known : card;
}

export const cardQuery = (id: number) =>
  queryOptions({ queryKey: ["card", id], queryFn: () => fetchTogether(id).then(newest) });

export const useCard = (id: number) => useQuery(cardQuery(id));

export function rememberCard(card: ImageCard) {
  queryClient.setQueryData(["card", card.id], newest(card));
}
