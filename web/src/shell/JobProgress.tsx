import { LoaderCircle } from "lucide-react";
import type { Job } from "../api/types";
import { describe } from "./jobs";

export function JobProgress({ job }: { job: Job }) {
  const { text, amount } = describe(job);
  return (
    <>
      {!amount && <LoaderCircle className="spin muted" />}
      <span className="clip" title={text}>
        {text}
      </span>
      {amount && (
        <>
          <progress aria-label={text} value={job.done} max={job.total} />
          <span className="muted">{amount}</span>
        </>
      )}
    </>
  );
}
