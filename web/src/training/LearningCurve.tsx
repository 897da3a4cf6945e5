import type { TrainingReport } from "../api/training";
import { LineChart, type Point } from "../charts/LineChart";
import { classColour } from "../classes/colours";
import { Card } from "../ui/Card";
import { Problem } from "../ui/Problem";
import { BaselinePicker, useBaseline } from "./BaselinePicker";
import { ClassSelect, useFocus } from "./ClassSelect";
import { ALL_METRICS, METRICS } from "./Figures";
import { TooFew } from "./TooFew";
import { useView } from "./useView";

export function LearningCurve({ report: { versions, rounds } }: { report: TrainingReport }) {
  const [wanted, chooseMetric] = useView("metric");
  const metric = ALL_METRICS.find((name) => name === wanted) ?? "map";
  const [focus] = useFocus();
  const ends = new Set(rounds.map(({ version }) => version));
  const estimates = focus
    ? rounds.map((end) => ({ ...end, quality: end.class_quality[focus.id] }))
    : versions.filter(({ learner }) => learner === rounds[0]?.learner);
  // Of several versions from as many images, the latest counts.
  const points = new Map<number, Point>();
  for (const { version, round, images, quality } of estimates) {
    if (!quality) continue;
    const mark = !ends.has(version) ? points.get(images)?.mark : round ? `R${round}` : "";
    points.set(images, {
      x: images,
      y: quality.metrics[metric],
      spread: quality.spread[metric],
      mark,
    });
  }
  const { baseline, error } = useBaseline();
  const theirs = (focus ? [] : (baseline?.points ?? [])).flatMap(({ images, metrics }) =>
    metric in metrics ? [{ x: images, y: metrics[metric]!, mark: "" }] : [],
  );
  const dotted = { name: baseline?.name ?? "", colour: "var(--muted)", dotted: true };
  const tools = (
    <>
      <select aria-label="Metric" value={metric} onChange={(e) => chooseMetric(e.target.value)}>
        {ALL_METRICS.map((name) => (
          <option key={name} value={name}>
            {METRICS[name].name}
          </option>
        ))}
      </select>
      <ClassSelect label="Class of the learning curve" none="All classes" />
      <BaselinePicker />
    </>
  );
  return (
    <Card title="Across rounds" tools={tools}>
      <p className="muted job-line row">
        A dot is a round’s last model. The band is one standard error either way.{" "}
        {baseline &&
          (theirs.length ? `Dotted: ${baseline.about}.` : "The baseline lacks this curve.")}
      </p>
      <Problem error={error} />
      {points.size ? (
        <LineChart
          title="Learning curve"
          unit="labelled images"
          yMax={1}
          series={[
            ...(theirs.length ? [{ ...dotted, points: theirs }] : []),
            {
              name: METRICS[metric].name + (focus ? ` of ${focus.name}` : ""),
              colour: focus ? classColour(focus.id) : "var(--accent)",
              points: [...points.values()].sort((a, b) => a.x - b.x),
            },
          ]}
        />
      ) : (
        <TooFew />
      )}
    </Card>
  );
}
