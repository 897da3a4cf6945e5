import { answer, api } from "../api/client";
import { useStatus } from "../api/status";
import type { TrainOptions } from "../api/training";
import { changing } from "../api/useChange";
import { isUnderWay } from "../shell/jobs";

export const useTrainingChange = changing("training");

/** The training that is under way, if any, and the ways to start and stop one. */
export function useTraining() {
  const { jobs, boxes } = useStatus();
  const trainings = jobs.filter((job) => job.kind === "train" && isUnderWay(job));
  const job = trainings.find(({ state }) => state === "running") ?? trainings[0];
  const start = useTrainingChange((body: TrainOptions) => answer(api.POST("/api/train", { body })));
  const cancel = useTrainingChange(() => answer(api.DELETE("/api/train")));
  return {
    job,
    canStart: boxes > 0 && !job && !start.isPending,
    start: (options: TrainOptions = {}, onSuccess?: () => void) =>
      start.mutate(options, { onSuccess }),
    cancel: () => cancel.mutate(),
    error: start.error ?? cancel.error,
  };
}
