import { useMutation } from "@tanstack/react-query";
import { Pause, Play } from "lucide-react";
import { answer, api } from "../api/client";
import { useMay } from "../api/me";
import { useStatus } from "../api/status";
import { IconButton } from "../ui/IconButton";
import { JobProgress } from "./JobProgress";
import { foremost, PAUSABLE } from "./jobs";

/** What the worker is doing. */
export function Activity() {
  const { jobs, paused } = useStatus();
  const owner = useMay("owner");
  const pause = useMutation({
    mutationFn: () => answer(api.PUT("/api/pause", { body: { paused: !paused } })),
  });
  const indexing = jobs.some(({ kind, state }) => state !== "failed" && PAUSABLE.includes(kind));
  const job = foremost(jobs, paused);
  if (!job && !indexing && !paused) return null;
  return (
    <section className="activity row" aria-label="Background work">
      {owner && (indexing || paused) && (
        <IconButton
          icon={paused ? Play : Pause}
          label={paused ? "Resume indexing" : "Pause indexing"}
          onClick={() => pause.mutate()}
        />
      )}
      {job ? (
        <div className="job">
          <JobProgress job={job} />
        </div>
      ) : paused ? (
        "Indexing is paused"
      ) : (
        "Getting ready"
      )}
    </section>
  );
}
