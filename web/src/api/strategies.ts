import { useMutation, useQuery } from "@tanstack/react-query";
import { usePlace } from "../navigation/place";
import { isUnderWay } from "../shell/jobs";
import type { Images } from "./atlas";
import { answer, api } from "./client";
import { useStatus } from "./status";
import type { Schemas } from "./types";

export type Settings = Required<Schemas["Settings"]>;
export type Utility = Schemas["Utility"];

export const useStrategies = () =>
  useQuery({ queryKey: ["strategies"], queryFn: () => answer(api.GET("/api/strategies")) });

// These keys start with "round", so they go stale with a new batch or new settings.

export const useSettings = () =>
  useQuery({
    queryKey: ["round", "settings"],
    queryFn: () => answer(api.GET("/api/settings")) as Promise<Settings>,
  });

export const configure = (body: Schemas["SettingsChange"]) =>
  answer(api.PATCH("/api/settings", { body }));

export const useUtility = (enabled: boolean) =>
  useQuery({
    queryKey: ["round", "utility"],
    queryFn: () => answer(api.GET("/api/utility")),
    enabled,
  });

/** Ends the round and asks for a new batch, from the whole pool or from some images. */
export function useSuggesting() {
  const { list, showList } = usePlace();
  const { jobs, round } = useStatus();
  const { mutate, isPending, error } = useMutation({
    mutationFn: (within?: Images) => answer(api.POST("/api/suggestions", { body: { within } })),
    onSuccess: () => list !== "suggested" && showList("suggested"),
  });
  const working = jobs.some((job) => ["suggest", "round"].includes(job.kind) && isUnderWay(job));
  return { suggest: mutate, busy: isPending || working || !round, error };
}

export const useBaselines = (source?: string) =>
  useQuery({
    queryKey: ["baselines", source],
    queryFn: () => answer(api.GET("/api/baselines", { params: { query: { source } } })),
    // Other processes write these, so they are read again whenever the page is opened.
    staleTime: 0,
  });
