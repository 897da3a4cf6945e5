import { useMutation } from "@tanstack/react-query";
import type { Layout } from "../api/atlas";
import { answer, api } from "../api/client";
import { useJob } from "../api/status";
import { usePlace } from "../navigation/place";
import { restsOnLasso } from "./describing";

/** Asks the worker for a new layout or for clusters, and tells whether it is at that. */
export function useArranging() {
  const { selection, select } = usePlace();
  const redraw = useMutation({
    mutationFn: (body: Layout) => answer(api.POST("/api/map/layout", { body })),
    onSuccess: () => restsOnLasso(selection) && select([]),
  });
  const cluster = useMutation({
    mutationFn: (count?: number) => answer(api.POST("/api/map/clusters", { body: { count } })),
  });
  const working = !!useJob("arrange");
  return { redraw, cluster, busy: working || redraw.isPending || cluster.isPending };
}
