import { Play } from "lucide-react";
import { answer, api } from "../api/client";
import { type InterruptedTraining, useLearners } from "../api/training";
import { percent } from "../ui/format";
import { Problem } from "../ui/Problem";
import { useTrainingChange } from "./useTraining";

/** A full detector's training that was cancelled or cut off. */
export function Interrupted({ training }: { training: InterruptedTraining }) {
  const { options, step, steps } = training;
  const learner = useLearners().data?.find(({ name }) => name === options.learner);
  const act = useTrainingChange(async (resume: boolean) => {
    await answer(resume ? api.POST("/api/train/resume") : api.DELETE("/api/train/interrupted"));
  });
  return (
    <>
      <div className="report row">
        <span className="grow">
          {options.distill ? "Distilling into" : "The training of"}{" "}
          {learner?.title ?? options.learner} stopped at {percent(step / steps)}.
        </span>
        <button disabled={act.isPending} onClick={() => act.mutate(false)}>
          Discard
        </button>
        <button disabled={act.isPending} onClick={() => act.mutate(true)}>
          <Play /> Resume
        </button>
      </div>
      <Problem error={act.error} />
    </>
  );
}
