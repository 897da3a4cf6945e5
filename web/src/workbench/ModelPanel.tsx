import { useMutation } from "@tanstack/react-query";
import { LoaderCircle, Sparkles } from "lucide-react";
import { answer, api } from "../api/client";
import { useStatus } from "../api/status";
import { count, percent } from "../ui/format";
import { Problem } from "../ui/Problem";

export function ModelPanel() {
  const { model, boxes, jobs } = useStatus();
  const train = useMutation({ mutationFn: () => answer(api.POST("/api/train", { body: {} })) });
  const training =
    train.isPending || jobs.some((job) => job.kind === "train" && job.state !== "failed");
  const quality = model?.quality;
  return (
    <section className="section" aria-label="Model">
      <div className="row">
        <h2 className="grow">Model</h2>
        {model && <span title={model.method}>Version {model.version}</span>}
      </div>
      {quality && (
        <dl className="figures">
          <div title="How well the boxes match yours, from 0 to 1">
            <dt>mAP50-95</dt>
            <dd>{quality.metrics.map.toFixed(2)}</dd>
          </div>
          <div title="The share of pre-labels that are right">
            <dt>Precision</dt>
            <dd>{percent(quality.metrics.precision)}</dd>
          </div>
          <div title="The share of objects that get a pre-label">
            <dt>Recall</dt>
            <dd>{percent(quality.metrics.recall)}</dd>
          </div>
        </dl>
      )}
      <p className="muted">
        {!model
          ? "It trains in the background as you finish images."
          : quality
            ? `Learned from ${count(model.images, "image")}. Estimated on ${count(quality.boxes, "held-out box", "held-out boxes")}; mAP ± ${quality.spread.map.toFixed(2)}.`
            : `Learned from ${count(model.images, "image")}. Label a few more for an estimate of its quality.`}
      </p>
      <button disabled={!boxes || training} onClick={() => train.mutate()}>
        {training && boxes ? (
          <>
            <LoaderCircle className="spin" /> Training…
          </>
        ) : (
          <>
            <Sparkles /> Train now
          </>
        )}
      </button>
      <Problem error={train.error} />
    </section>
  );
}
