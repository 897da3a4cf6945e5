import { useMutation } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { useJob } from "../api/status";
import { JobProgress } from "../shell/JobProgress";
import { Problem } from "../ui/Problem";

type Kind = "rest" | "audit";

/** The progress of the worker's job, while there is one. */
export function Working({ kind }: { kind: Kind }) {
  const job = useJob(kind);
  const cancel = useMutation({ mutationFn: () => answer(api.DELETE(`/api/${kind}/job`)) });
  if (!job) return null;
  return (
    <div className="working row">
      <JobProgress job={job} />
      <button onClick={() => cancel.mutate()}>Cancel</button>
      <Problem error={cancel.error} />
    </div>
  );
}
