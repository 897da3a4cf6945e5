import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { answer, api, ofImage } from "../api/client";
import { useMe } from "../api/me";
import { queryClient, refresh } from "../api/queries";
import { useSentBack } from "../api/together";
import { usePlace } from "../navigation/place";
import { outbox } from "../saving/saves";

const RENEW_MS = 30_000;
const WAITING_MS = 4_000;

let openId: number | undefined;

/** Until the last edit is saved the image counts as unfinished, and another could be given it. */
function releaseOnceSaved(id: number) {
  const attempt = () => {
    if (outbox.store.getState()[id]) return;
    stop();
    if (openId === id) return;
    // A lease that can't be given back runs out.
    api.DELETE("/api/images/{image_id}/lease", { params: ofImage(id) }).catch(() => {});
  };
  const stop = outbox.store.subscribe(attempt);
  attempt();
}

/** Keeps the open image this person's. `following` has the server choose the one after it. */
export function useLease(id: number, following: boolean) {
  const { team } = useMe();
  const params = { ...ofImage(id), query: { following } };
  const query = queryOptions({
    queryKey: ["lease", id, following],
    queryFn: () => answer(api.PUT("/api/images/{image_id}/lease", { params })),
    gcTime: 0,
  });
  const { data } = useQuery({
    ...query,
    enabled: team,
    refetchInterval: ({ state }) => (state.data?.holder ? WAITING_MS : RENEW_MS),
    refetchIntervalInBackground: true,
    refetchOnWindowFocus: "always",
  });
  const sentBack = useSentBack().at(-1);
  useEffect(() => {
    // What was just sent back takes the place of the image that was set aside.
    if (sentBack) void refresh("lease");
  }, [sentBack]);
  useEffect(() => {
    if (!team) return undefined;
    openId = id;
    return () => {
      openId = undefined;
      releaseOnceSaved(id);
    };
  }, [id, team]);
  return {
    holder: data?.holder,
    /** Undefined where the page's own list decides. */
    following: team && following ? (data?.following ? [data.following] : []) : undefined,
    awaitFollowing: () =>
      queryClient.ensureQueryData(query).then(
        (lease) => lease.following ?? undefined,
        () => undefined,
      ),
  };
}

/** Opens the image that the server gives this person. */
export function useNextImage(batch: number[]) {
  const { openImage } = usePlace();
  return useMutation({
    async mutationFn() {
      const lease = await answer(api.POST("/api/next"));
      if (!lease) throw new Error("Others have every image that is left. Try again in a while.");
      openImage(lease.image_id, [...new Set([...batch, lease.image_id])], "suggested");
    },
  });
}
