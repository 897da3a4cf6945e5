import { Flag } from "lucide-react";
import { useEffect, useState } from "react";
import { Count } from "./Count";
import { MarkObjects } from "./MarkObjects";
import type { Asking } from "./types";
import { YesNo } from "./YesNo";
import "./tasks.css";

const KINDS = { yes_no: YesNo, count: Count, mark: MarkObjects };

interface Props extends Omit<Asking, "ready"> {
  /** The server drops earlier answers, so the buttons wait and no honest answer is wasted. */
  waitSeconds?: number;
  busy?: boolean;
  unclear?: string;
}

/** One task of any kind. Give it a `key` for each task. */
export function TaskView({ waitSeconds = 0, busy, unclear, ...asking }: Props) {
  const [looked, setLooked] = useState(waitSeconds === 0);
  useEffect(() => {
    const timer = setTimeout(() => setLooked(true), waitSeconds * 1000);
    return () => clearTimeout(timer);
  }, [waitSeconds]);
  const ready = looked && !busy;
  const Kind = KINDS[asking.question.kind];
  return (
    <section className="task" aria-label="Task" data-kind={asking.question.kind}>
      <Kind {...asking} ready={ready} />
      <div className="task-foot">
        {looked ? (
          <button
            className="quiet muted"
            disabled={!ready}
            onClick={() => asking.onAnswer({ unclear: true })}
          >
            <Flag /> {unclear ?? "This is unclear"}
          </button>
        ) : (
          <p className="looking muted">
            Take a good look <i style={{ animationDuration: `${waitSeconds}s` }} />
          </p>
        )}
      </div>
    </section>
  );
}
