import { RotateCcw, Sparkles, CircleStop } from "lucide-react";
import { useStatus } from "../api/status";
import {
  type Checkpoint,
  type ModelVersion,
  type TrainingReport,
  useInterrupted,
} from "../api/training";
import { LineChart } from "../charts/LineChart";
import { JobProgress } from "../shell/JobProgress";
import { Card, Note } from "../ui/Card";
import { count, duration, number } from "../ui/format";
import { Problem } from "../ui/Problem";
import { Interrupted } from "./Interrupted";
import { SemiLine } from "./Semi";
import { OWN } from "./useModelDownload";
import { useTraining } from "./useTraining";

export function LiveTraining({ report }: { report: TrainingReport }) {
  const { model } = useStatus();
  const { job, canStart, start, cancel, error } = useTraining();
  const interrupted = useInterrupted(!job, report.cancelled).data;
  const curve = job ? job.curve : report.curve;
  const tools = (
    <>
      {job && (
        <button onClick={cancel}>
          <CircleStop /> Cancel
        </button>
      )}
      <button
        disabled={!canStart}
        title="Ignore earlier versions"
        onClick={() => start({ from_scratch: true })}
      >
        <RotateCcw /> Train from scratch
      </button>
      <button className="primary" disabled={!canStart} onClick={() => start()}>
        <Sparkles /> Train now
      </button>
    </>
  );
  return (
    <Card title="Training" tools={tools}>
      <div className="row job-line">
        {job ? (
          <JobProgress job={job} />
        ) : report.cancelled ? (
          `Cancelled. ${model ? `Version ${model.version} stays in use. ` : ""}Training waits until labels change, or you ask.`
        ) : model ? (
          <span className="muted">{story(model)}</span>
        ) : (
          "No model is trained yet."
        )}
      </div>
      {!job && <SemiLine />}
      <Problem error={error} />
      {!job && interrupted && <Interrupted training={interrupted} />}
      {curve.length > 0 ? (
        <Curves curve={curve} final={job ? undefined : model?.quality?.metrics.map50} />
      ) : (
        <Note>
          {job || !model || model.learner === OWN
            ? "Losses appear here if the labels call for training a network."
            : "There is no curve, because no network had to be trained. The general detector already finds your objects, so only linear models are fitted, in a moment."}
        </Note>
      )}
    </Card>
  );
}

function story({ version, learner, method, images, seconds, warm_started, rested }: ModelVersion) {
  if (learner === OWN)
    return `Version ${version}: ${method}. Training starts after the first round.`;
  const parts = [
    count(images, "image"),
    rested && `${number(rested)} of which sat out`,
    method,
    seconds < 55 ? `${seconds.toFixed(1)} s` : duration(seconds),
    warm_started && "continued from an earlier version",
  ];
  return `Version ${version}: ${parts.filter(Boolean).join(", ")}`;
}

function Curves({ curve, final }: { curve: Checkpoint[]; final?: number }) {
  const { steps } = curve[0]!;
  const loss = (key: "class_loss" | "box_loss") => curve.map((c) => ({ x: c.step, y: c[key] }));
  const tests = curve.flatMap(({ step, map50 }) =>
    map50 === null ? [] : { x: step, y: map50, mark: "" },
  );
  if (final !== undefined) tests.push({ x: steps, y: final, mark: "final" });
  return (
    <div className="curves">
      <LineChart
        title="Losses"
        unit="steps"
        xMax={steps}
        series={[
          { name: "Box loss", colour: "var(--accent)", points: loss("box_loss") },
          { name: "Class loss", colour: "var(--second)", dotted: true, points: loss("class_loss") },
        ]}
      />
      <LineChart
        title="Held-out mAP50"
        unit="steps"
        xMax={steps}
        yMax={1}
        series={[
          {
            name: final === undefined ? "mAP50 on a few held-out images" : "Held-out mAP50",
            colour: "var(--accent)",
            points: tests,
          },
        ]}
      />
    </div>
  );
}
