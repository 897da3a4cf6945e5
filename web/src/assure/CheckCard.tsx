import { useMutation } from "@tanstack/react-query";
import type { Interval, Run } from "../api/assure";
import { answer, api } from "../api/client";
import { queryClient } from "../api/queries";
import { visitEditor } from "../navigation/place";
import { Card, Note } from "../ui/Card";
import { count, number } from "../ui/format";
import { Problem } from "../ui/Problem";
import { share } from "./Shares";

const MORE = 30;

export function CheckCard({ run }: { run: Run }) {
  const { size, checked, skipped, waiting, confidence, precision, recall } = run.check;
  const more = Math.min(MORE, run.accepted - size);
  const enlarge = useMutation({
    mutationFn: () => answer(api.PUT("/api/rest/check", { body: { size: size + more } })),
    onSuccess: (larger) => queryClient.setQueryData(["rest"], larger),
  });
  if (!size) {
    return (
      <Card title="Spot check">
        <Note>No image was accepted, so there is nothing to check.</Note>
      </Card>
    );
  }
  const tools = waiting.length ? (
    <button className="primary" onClick={() => visitEditor(waiting[0]!, waiting)}>
      Check {count(waiting.length, "image")}
    </button>
  ) : (
    more > 0 && <button onClick={() => enlarge.mutate()}>Draw {more} more</button>
  );
  const floor = Math.floor(10 * Math.min(0.8, precision?.low ?? 1, recall?.low ?? 1)) / 10;
  return (
    <Card title="Spot check" tools={tools}>
      <p className="muted">
        A random sample of the accepted images. Fix what is wrong in each, and finish it.
      </p>
      <progress aria-label="Checked images" value={checked + skipped} max={size} />
      <p>
        {number(checked)} of {number(size)} checked
        {skipped > 0 && `. ${number(skipped)} skipped: leaving out hard images flatters the model`}
      </p>
      <Gauge name="Precision" of={precision} floor={floor} asked={run.precision} />
      <Gauge name="Recall" of={recall} floor={floor} />
      {precision && (
        <p className="muted">
          The bands are {share(confidence)} confidence intervals.{" "}
          {verdict(precision, run.precision)}
        </p>
      )}
      <Problem error={enlarge.error} />
    </Card>
  );
}

function verdict({ low, high }: Interval, asked: number) {
  if (low >= asked) return `The ${share(asked)} that you asked for is met.`;
  return high < asked
    ? `The ${share(asked)} that you asked for is not met: run again with the newer model.`
    : `The ${share(asked)} that you asked for lies within; more checks narrow the band.`;
}

interface GaugeProps {
  name: string;
  of: Interval | null;
  /** Where the scale starts. */
  floor: number;
  asked?: number;
}

function Gauge({ name, of, floor, asked }: GaugeProps) {
  const at = (value: number) => `${(100 * Math.max(0, value - floor)) / (1 - floor)}%`;
  return (
    <fieldset className="gauge" aria-label={name}>
      <p className="row">
        <span className="grow">{name}</span>
        {of && (
          <span className="muted">
            {share(of.low)} to {share(of.high)}
          </span>
        )}
        <strong>{of ? share(of.value) : "–"}</strong>
      </p>
      <div className="track" aria-hidden>
        {of && <i className="band" style={{ left: at(of.low), right: at(floor + 1 - of.high) }} />}
        {asked !== undefined && <i className="asked" style={{ left: at(asked) }} />}
        {of && <i className="value" style={{ left: at(of.value) }} />}
      </div>
      <p className="row ends muted" aria-hidden>
        <span className="grow">{share(floor)}</span> 100%
      </p>
    </fieldset>
  );
}
