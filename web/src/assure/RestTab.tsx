import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useRun } from "../api/assure";
import { Empty } from "../ui/Empty";
import { CheckCard } from "./CheckCard";
import { PlanCard } from "./PlanCard";
import { QueueCard } from "./QueueCard";
import { RunCard } from "./RunCard";
import { useJob } from "./Working";
import "./rest.css";

export function RestTab() {
  const { data: run, error } = useRun();
  const [again, setAgain] = useState(false);
  const job = useJob("rest");
  if (run === undefined) {
    return error ? (
      <Empty icon={TriangleAlert} title="Can’t read the last run">
        {error.message}
      </Empty>
    ) : (
      <Empty title="Opening" />
    );
  }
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
