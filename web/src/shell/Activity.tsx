import { useMutation } from "@tanstack/react-query";
import { Pause, Play } from "lucide-react";
import { answer, api } from "../api/client";
import { useStatus } from "../api/status";
import type { Job } from "../api/types";
import { duration, number } from "../ui/format";
import { IconButton } from "../ui/IconButton";

const PAUSABLE = ["embed", "index"];

function describe({ done, total, seconds_left }: Job) {
  const amount = total ? `${number(done)} of ${number(total)}` : "";
  return seconds_left ? `${amount} · ${duration(seconds_left)} left` : amount;
}

/** What the worker is doing. */
export function Activity() {
  const { jobs, paused } = useStatus();
  const pause = useMutation({
    mutationFn: () => answer(api.PUT("/api/pause", { body: { paused: !paused } })),
  });
  // Pre-labeling is over before it could be read, and the editor tells of it.
  const live = jobs.filter(({ state, step }) => state !== "failed" && step !== "Pre-labeling");
  const indexing = live.some(({ kind }) => PAUSABLE.includes(kind));
  // Long work goes back into the queue after each slice, and keeps its step while it waits.
  const started = live.filter(({ step, kind }) => step && !(paused && PAUSABLE.includes(kind)));
  const job = started.find(({ state }) => state === "running") ?? started[0];
  if (!job && !indexing && !paused) return null;
  return (
    <section className="activity row" aria-label="Background work">
      {(indexing || paused) && (
        <IconButton
          icon={paused ? Play : Pause}
          label={paused ? "Resume indexing" : "Pause indexing"}
          onClick={() => pause.mutate()}
        />
      )}
      <span className="clip">{job?.step ?? (paused ? "Indexing is paused" : "Getting ready")}</span>
      {job && job.total > 0 && (
        <>
          <progress aria-label={job.step} value={job.done} max={job.total} />
          <span className="muted">{describe(job)}</span>
        </>
      )}
    </section>
  );
}
