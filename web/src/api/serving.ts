import { useQuery } from "@tanstack/react-query";
import { answer, api } from "./client";
import type { Schemas } from "./types";
import { changing } from "./useChange";

export type Endpoint = Schemas["Endpoint"];

/** Requests to the endpoint leave no mark in the status stream. */
const POLL_MS = 3000;

export const useEndpoint = () =>
  useQuery({
    queryKey: ["serving"],
    queryFn: () => answer(api.GET("/api/serving")),
    refetchInterval: POLL_MS,
  });

export const useEndpointChange = changing("serving");

/** The settings, with a change that is on its way. */
export function useServingSettings({ settings }: Endpoint) {
  const { mutate, isPending, variables, error } = useEndpointChange(
    (body: Partial<Endpoint["settings"]>) => answer(api.PATCH("/api/serving", { body })),
  );
  return { settings: { ...settings, ...(isPending && variables) }, change: mutate, error };
}
