import { useMutation } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { queryClient } from "../api/queries";
import { useStatus } from "../api/status";
import { isUnderWay } from "../shell/jobs";

const onSettled = () => queryClient.invalidateQueries({ queryKey: ["training"] });

/** The training that is under way, if any, and the ways to start and stop one. */
export function useTraining() {
  const { jobs, boxes } = useStatus();
  const trainings = jobs.filter((job) => job.kind === "train" && isUnderWay(job));
  const job = trainings.find(({ state }) => state === "running") ?? trainings[0];
  const start = useMutation({
    mutationFn: (from_scratch: boolean) =>
      answer(api.POST("/api/train", { body: { from_scratch } })),
    onSettled,
  });
  const cancel = useMutation({ mutationFn: () => answer(api.DELETE("/api/train")), onSettled });
  return {
    job,
    canStart: boxes > 0 && !job && !start.isPending,
    start: (fromScratch = false) => start.mutate(fromScratch),
    cancel: () => cancel.mutate(),
    error: start.error ?? cancel.error,
  };
}
