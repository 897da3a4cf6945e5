import { useQueries } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { navigate } from "../navigation/navigate";
import { PAGE } from "../api/atlas";
import { cardQuery } from "../api/cards";
import { api } from "../api/client";
import { useStatus } from "../api/status";
import { withReplacements } from "../navigation/batch";
import { useIsWaiting, useList } from "../navigation/lists";
import { usePlace } from "../navigation/place";
import { useLease } from "../people/useLease";

const AHEAD = 3;

export type Queue = ReturnType<typeof useQueue>;

/** The open image's place among those that the person is working through. */
export function useQueue(id: number) {
  const { list, queue, from, stepTo, showList } = usePlace();
  const listed = useList().ids;
  const opened = queue ?? (listed?.includes(id) ? listed : [id]);
  const ids = list === "suggested" && listed ? withReplacements(opened, listed) : opened;
  const index = ids.indexOf(id);
  // The states of a long queue are asked for a page at a time.
  const start = ids.length > PAGE ? index - (index % (PAGE / 2)) : 0;
  const isWaiting = useIsWaiting(ids.slice(start, start + PAGE));

  // Labeling passes over what is settled and comes round to what was left out. A review doesn't.
  const labeling =
    list === "suggested" || ((list === "selection" || list === "all") && isWaiting(id));
  const later = ids.slice(index + 1);
  const own = labeling ? [...later, ...ids.slice(0, index)].filter(isWaiting) : later;
  // In a team the server deals the suggestions out, so that no two people get the same one.
  const { holder, following, awaitFollowing } = useLease(id, list === "suggested");
  const upcoming = following ?? own.slice(0, AHEAD);

  const cards = useQueries({ queries: upcoming.map(cardQuery) });
  const version = useStatus().model?.version;
  const wanted = [id, ...upcoming].join();
  useEffect(() => {
    // Without this request the candidates only come later, and a lost server is shown elsewhere.
    api.POST("/api/prelabel", { body: { ids: wanted.split(",").map(Number) } }).catch(() => {});
  }, [wanted, version]);

  const [trail, setTrail] = useState<{ id: number; from?: number }>({ id });
  if (trail.id !== id) setTrail({ id, from: trail.id });

  const stepper = (to?: number) => (to === undefined ? undefined : () => stepTo(to, ids));
  const leave = () => (from ? navigate(from) : showList(list === "recheck" ? "suggested" : list));
  const goOn = (to?: number) =>
    to === undefined ? leave() : stepTo(to, [...new Set([...ids, to])]);
  return {
    list,
    /** Who else has the image open. */
    holder,
    position: index + 1,
    total: ids.length,
    /** The next images that can be shown. */
    ahead: cards.flatMap(({ data }) => (data && !data.problem ? data.id : [])),
    /** The image that was open before this one, or else the one before it in the list. */
    before: trail.from ?? ids[index - 1],
    previous: stepper(ids[index - 1]),
    next: stepper(ids[index + 1]),
    advance: () => (following?.length === 0 ? void awaitFollowing().then(goOn) : goOn(upcoming[0])),
    leave,
    leadsTo: from ? "Back" : "Map",
  };
}
