import { LoaderCircle } from "lucide-react";
import type { Step } from "../api/useTask";
import { megabytes, number } from "./format";

interface Props {
  task: { isPending: boolean; step?: Step; stop: () => void };
  /** What to say until the first step is known. */
  doing: string;
}

export function TaskProgress({ task: { isPending, step, stop }, doing }: Props) {
  if (!isPending) return null;
  const { done = 0, total = 0 } = step ?? {};
  const name = step?.name || doing;
  const amount = step?.bytes ? megabytes : number;
  return (
    <div className="report stack tight">
      <div className="row">
        <LoaderCircle className="spin" />
        <output className="grow">{name}…</output>
        {total > 0 && (
          <span>
            {amount(done)} of {amount(total)}
          </span>
        )}
        <button onClick={stop}>Stop</button>
      </div>
      <progress aria-label={name} value={done} max={total || 1} />
    </div>
  );
}
