import { useMutation, useQuery } from "@tanstack/react-query";
import { answer, api } from "./client";
import { queryClient } from "./queries";
import type { components } from "./schema";

export type Endpoint = components["schemas"]["Endpoint"];

/** Requests to the endpoint leave no mark in the status stream. */
const POLL_MS = 3000;

export const useEndpoint = () =>
  useQuery({
    queryKey: ["serving"],
    queryFn: () => answer(api.GET("/api/serving")),
    refetchInterval: POLL_MS,
  });

/** A change that is pending until the page shows its result. */
export const useEndpointChange = <Wanted = void, Result = unknown>(
  mutationFn: (wanted: Wanted) => Promise<Result>,
) =>
  useMutation({
    mutationFn,
    onSettled: () => queryClient.invalidateQueries({ queryKey: ["serving"] }),
  });

/** The settings, with a change that is on its way. */
export function useServingSettings({ settings }: Endpoint) {
  const { mutate, isPending, variables, error } = useEndpointChange(
    (body: Partial<Endpoint["settings"]>) => answer(api.PATCH("/api/serving", { body })),
  );
  return { settings: { ...settings, ...(isPending && variables) }, change: mutate, error };
}
