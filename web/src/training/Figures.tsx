import type { Estimate } from "../api/training";
import { percent } from "../ui/format";

const score = (value: number) => value.toFixed(2);

export const METRICS = {
  map: { name: "mAP50-95", show: score, help: "How well the boxes match yours, from 0 to 1" },
  map50: { name: "mAP50", show: score, help: "The same, but a loose box counts as right" },
  precision: { name: "Precision", show: percent, help: "The share of pre-labels that are right" },
  recall: { name: "Recall", show: percent, help: "The share of objects that get a pre-label" },
};
export type Metric = keyof typeof METRICS;
export const ALL_METRICS = Object.keys(METRICS) as Metric[];

export function Reading({ of, metric }: { of: Estimate; metric: Metric }) {
  const { show } = METRICS[metric];
  return (
    <>
      {show(of.metrics[metric])} <small className="muted">±{show(of.spread[metric])}</small>
    </>
  );
}

export function Figures({ quality, metrics }: { quality: Estimate; metrics: Metric[] }) {
  return (
    <dl className="figures">
      {metrics.map((metric) => (
        <div key={metric} title={METRICS[metric].help}>
          <dt>{METRICS[metric].name}</dt>
          <dd>
            <Reading of={quality} metric={metric} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
