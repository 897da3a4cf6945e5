import { Sparkles, CircleStop } from "lucide-react";
import { Link } from "wouter";
import { useMay } from "../api/me";
import { useStatus } from "../api/status";
import { useRound } from "../api/training";
import { Only } from "../shell/Only";
import { Figures } from "../training/Figures";
import { ModelView } from "../training/ModelView";
import { OWN } from "../training/useModelDownload";
import { useTraining } from "../training/useTraining";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";

export function ModelPanel() {
  const { model } = useStatus();
  const reviewer = useMay("reviewer");
  const automatic = useRound().data?.auto_train ?? true;
  const { job, canStart, start, cancel, error } = useTraining();
  return (
    <section className="section" aria-label="Model">
      <div className="row">
        <h2>Model</h2>
        <span className="grow">
          {model && !reviewer && `Version ${model.version}`}
          {model && reviewer && (
            <Link href="/training" title="Open the training page">
              Version {model.version}
            </Link>
          )}
        </span>
        <Only to="reviewer">
          {/* Two buttons, so that a click meant for one never lands on the other. */}
          {job && (
            <button
              className="icon small"
              aria-label="Cancel training"
              title="Cancel training"
              onClick={cancel}
            >
              <CircleStop />
            </button>
          )}
          <button className="small" disabled={!canStart} onClick={() => start()}>
            {job ? (
              "Training…"
            ) : (
              <>
                <Sparkles /> Train now
              </>
            )}
          </button>
        </Only>
      </div>
      {model?.quality && (
        <Figures quality={model.quality} metrics={["map", "precision", "recall"]} />
      )}
      <p className="muted">
        {model?.learner === OWN
          ? "Pre-labels come from your own detector, until a model is trained."
          : model
            ? `Learned from ${count(model.images, "image")}.${model.quality ? "" : " Label a few more for an estimate of its quality."}`
            : automatic
              ? "It trains in the background as you finish images."
              : `It trains when ${reviewer ? "you ask" : "a reviewer asks"} it to.`}
      </p>
      <Problem error={error} />
      <ModelView />
    </section>
  );
}
