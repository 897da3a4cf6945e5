import { QueryClient, useQuery } from "@tanstack/react-query";
import { answer, api } from "./client";
import type { LabelClass } from "./types";

// Nothing goes stale by age: the status stream says what changed. The server may be this machine,
// and answer even while the browser believes that it is offline.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Infinity, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** Fetches the queries of these names again. Those that are not on show wait until they are. */
export const refresh = (...names: string[]) =>
  Promise.all(names.map((name) => queryClient.invalidateQueries({ queryKey: [name] })));

const NO_CLASSES: LabelClass[] = [];

export const classesQuery = {
  queryKey: ["classes"],
  queryFn: () => answer(api.GET("/api/classes")),
};

export const useClasses = () => useQuery(classesQuery).data ?? NO_CLASSES;

export const useSuggestions = () =>
  useQuery({ queryKey: ["suggestions"], queryFn: () => answer(api.GET("/api/suggestions")) });

export const useRecheck = (enabled: boolean) =>
  useQuery({ queryKey: ["recheck"], queryFn: () => answer(api.GET("/api/recheck")), enabled });

export const useFormats = () =>
  useQuery({ queryKey: ["formats"], queryFn: () => answer(api.GET("/api/formats")) });
