import { useMutation } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { queryClient } from "../api/queries";
import { useStatus } from "../api/status";
import type { TrainOptions } from "../api/training";
import { isUnderWay } from "../shell/jobs";

export const refreshTraining = () => queryClient.invalidateQueries({ queryKey: ["training"] });

/** The training that is under way, if any, and the ways to start and stop one. */
export function useTraining() {
  const { jobs, boxes } = useStatus();
  const trainings = jobs.filter((job) => job.kind === "train" && isUnderWay(job));
  const job = trainings.find(({ state }) => state === "running") ?? trainings[0];
  const start = useMutation({
    mutationFn: (body: TrainOptions) => answer(api.POST("/api/train", { body })),
    onSettled: refreshTraining,
  });
  const cancel = useMutation({
    mutationFn: () => answer(api.DELETE("/api/train")),
    onSettled: refreshTraining,
  });
  return {
    job,
    canStart: boxes > 0 && !job && !start.isPending,
    start: (options: TrainOptions = {}, onSuccess?: () => void) =>
      start.mutate(options, { onSuccess }),
    cancel: () => cancel.mutate(),
    error: start.error ?? cancel.error,
  };
}
