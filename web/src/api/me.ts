import { useQuery } from "@tanstack/react-query";
import { answer, api, belongTo } from "./client";
import type { Schemas } from "./types";

export type Caller = Schemas["Caller"];
export type Rank = Caller["role"];

const RANKS: Rank[] = ["labeler", "reviewer", "owner", "administrator"];

export const meQuery = {
  queryKey: ["me"],
  async queryFn() {
    const me = await answer(api.GET("/api/me"));
    if (me.team) belongTo(me.name);
    return me;
  },
};

/** For components under `App`, which renders them only once this is known. */
export const useMe = () => useQuery(meQuery).data!;

export const covers = (held: Rank, needed: Rank) => RANKS.indexOf(held) >= RANKS.indexOf(needed);

/** Whether the person has this role or a higher one. A lone user has them all. */
export const useMay = (needed: Rank) => covers(useMe().role, needed);
