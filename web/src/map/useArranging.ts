import { useMutation } from "@tanstack/react-query";
import type { Layout } from "../api/atlas";
import { answer, api } from "../api/client";
import { useStatus } from "../api/status";

/** Asks the worker for a new layout or for clusters, and tells whether it is at that. */
export function useArranging() {
  const redraw = useMutation({
    mutationFn: (body: Layout) => answer(api.POST("/api/map/layout", { body })),
  });
  const cluster = useMutation({
    mutationFn: (count?: number) => answer(api.POST("/api/map/clusters", { body: { count } })),
  });
  const working = useStatus().jobs.some((job) => job.kind === "arrange" && job.state !== "failed");
  return { redraw, cluster, busy: working || redraw.isPending || cluster.isPending };
}
