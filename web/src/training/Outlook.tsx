import { CircleCheck, Hourglass, MoveRight, TrendingUp } from "lucide-react";
import { useStatus } from "../api/status";
import type { TrainingReport } from "../api/training";
import { count } from "../ui/format";
import { ALL_METRICS, Figures } from "./Figures";

const ICONS = {
  unknown: Hourglass,
  helping: TrendingUp,
  unclear: Hourglass,
  stalled: MoveRight,
  enough: CircleCheck,
};

export function Outlook({ outlook }: { outlook: TrainingReport["outlook"] }) {
  const { model } = useStatus();
  const Icon = ICONS[outlook.verdict];
  return (
    <section className="report-card wide outlook" aria-label="Is more labeling still helping?">
      <Icon />
      <div className="grow">
        <h2>Is more labeling still helping?</h2>
        <p className="answer">{outlook.answer}</p>
        {outlook.reasons.map((reason) => (
          <p key={reason} className="muted">
            {reason}
          </p>
        ))}
      </div>
      {model?.quality && (
        <div className="stack tight">
          <Figures quality={model.quality} metrics={ALL_METRICS} />
          <p className="muted">
            Version {model.version}, estimated on{" "}
            {count(model.quality.boxes, "held-out box", "held-out boxes")}.
          </p>
        </div>
      )}
    </section>
  );
}
