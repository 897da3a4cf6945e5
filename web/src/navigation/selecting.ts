import { useMutation } from "@tanstack/react-query";
import { type ImageFilter, type Images, listingQuery } from "../api/atlas";
import { queryClient } from "../api/queries";
import { usePlace } from "./place";

/**
 * Selects the images that meet a filter. Up to a page of them stay selected, come what may. Only
 * the latest answer counts, and none once the person has gone elsewhere.
 */
export function useSelecting() {
  const { select } = usePlace();
  const { mutate, error } = useMutation({ mutationFn: resolve });
  return { select: (filter: ImageFilter) => mutate(filter, { onSuccess: select }), error };
}

/** The images that meet a filter now: by their ids, if those fit on a page. */
export async function resolve(filter: ImageFilter): Promise<Images> {
  const { id, total } = await queryClient.fetchQuery({ ...listingQuery(filter), staleTime: 0 });
  return total > id.length ? filter : id;
}
