import type { Job } from "../api/types";
import { duration, number } from "../ui/format";

export const PAUSABLE = ["embed", "index"];
const PURPOSES: Record<string, string> = {
  train: "Training",
  semi: "Learning from unlabeled images",
  suggest: "Choosing the next images",
  round: "Choosing the next images",
};

/**
 * Every edit queues jobs, most of which find nothing to do. Long work goes back into the queue
 * after each slice, and keeps its step while it waits.
 */
export const isUnderWay = ({ state, step, asked }: Job) =>
  state !== "failed" && (asked || step !== "");

/** The job that the person most likely waits for. The server lists the most urgent first. */
export function foremost(jobs: Job[], paused: boolean): Job | undefined {
  const shown = jobs
    .filter(isUnderWay)
    .filter(({ kind }) => !(paused && PAUSABLE.includes(kind)))
    // Pre-labeling is over before it could be read, and the editor tells of it.
    .filter(({ kind, step }) => kind !== "prelabel" || step.startsWith("Downloading"));
  const rank = ({ kind, state, asked }: Job) =>
    kind === "index" ? 0 : state === "running" && kind !== "rescore" ? 3 : asked ? 2 : 1;
  const awaited = shown.filter(({ kind, asked }) => asked || kind in PURPOSES);
  return (awaited.length ? awaited : shown).toSorted((a, b) => rank(b) - rank(a))[0];
}

/** A job in words. Without an amount there is nothing to measure yet. */
export function describe({ kind, step, done, total, seconds_left }: Job) {
  const purpose = PURPOSES[kind];
  // The first image waits for the pretrained models to be loaded, and once to be converted.
  if (kind === "embed" && done === 0 && !step.startsWith("Downloading")) {
    return { text: "Preparing the image model, which takes longer the first time" };
  }
  const detail = step.charAt(0).toLowerCase() + step.slice(1);
  const text = !purpose ? step : !step || step === purpose ? purpose : `${purpose}: ${detail}`;
  if (!total || !done) return { text: text || "Getting ready" };
  const amount =
    step === "Training"
      ? `${Math.floor((100 * done) / total)}%`
      : `${number(done)} of ${number(total)}`;
  return { text, amount: seconds_left ? `${amount} · ${duration(seconds_left)} left` : amount };
}
