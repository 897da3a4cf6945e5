import { useState } from "react";
import { useRun } from "../api/assure";
import { useJob } from "../api/status";
import { Loading } from "../ui/Loading";
import { CheckCard } from "./CheckCard";
import { PlanCard } from "./PlanCard";
import { QueueCard } from "./QueueCard";
import { RunCard } from "./RunCard";
import "./rest.css";

export function RestTab() {
  const { data: run, error } = useRun();
  const [again, setAgain] = useState(false);
  const job = useJob("rest");
  if (run === undefined) return <Loading what="the last run" error={error} />;
  return (
    <div className="rest">
      {!run || again || job ? (
        <div className="report-cards plan">
          <PlanCard run={run} onClose={() => setAgain(false)} />
        </div>
      ) : (
        <div className="report-cards">
          <RunCard run={run} onAgain={() => setAgain(true)} />
          <CheckCard run={run} />
          <QueueCard run={run} />
        </div>
      )}
    </div>
  );
}
