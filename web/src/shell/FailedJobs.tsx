import { useMutation } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { useStatus } from "../api/status";
import { Banner } from "../ui/Banner";

const WORK: Record<string, string> = {
  audit: "The audit",
  campaign: "The campaign's next step",
  classify: "Classing objects",
  compare: "Comparing images",
  cutouts: "Classing objects",
  detector: "Loading your detector",
  embed: "Mapping",
  find: "Finding objects",
  index: "Indexing",
  prelabel: "Pre-labeling",
  rescore: "Pre-labeling",
  rest: "Labeling the rest",
  round: "Suggesting",
  semi: "Learning from unlabeled images",
  ship: "Exporting the model",
  suggest: "Suggesting",
  train: "Training",
};

export function FailedJobs() {
  const failed = useStatus().jobs.filter(({ state }) => state === "failed");
  const retry = useMutation({ mutationFn: () => answer(api.POST("/api/retry")) });
  // One cause, such as a failed download, stops several jobs. It is told once.
  const causes = new Map(failed.map(({ error, kind }) => [error, kind]));
  return [...causes].map(([error, kind]) => (
    <Banner key={error} text={`${WORK[kind] ?? "Background work"} failed. ${error ?? ""}`}>
      <button disabled={retry.isPending} onClick={() => retry.mutate()}>
        Retry
      </button>
    </Banner>
  ));
}
