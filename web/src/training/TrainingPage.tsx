import { ChartLine } from "lucide-react";
import { Link } from "wouter";
import { useStatus } from "../api/status";
import { useTrainingReport } from "../api/training";
import { Empty } from "../ui/Empty";
import { Loading } from "../ui/Loading";
import { Actions } from "./Actions";
import { ClassQuality } from "./ClassQuality";
import { LearningCurve } from "./LearningCurve";
import { LiveTraining } from "./LiveTraining";
import { Mistakes } from "./Mistakes";
import { Outlook } from "./Outlook";
import { Versions } from "./Versions";
import "./training.css";

export function TrainingPage() {
  const { model, boxes } = useStatus();
  const { data: report, error } = useTrainingReport();
  return (
    <main className="training-page">
      <Actions />
      {!model && !boxes ? (
        <Empty icon={ChartLine} title="Nothing to learn from yet">
          Finish an image with a box on it, and this page shows how the model learns.
          <Link href="/">Start labeling</Link>
        </Empty>
      ) : report ? (
        <div className="report-cards">
          <Outlook outlook={report.outlook} />
          <LiveTraining report={report} />
          {model && (
            <>
              <LearningCurve report={report} />
              <Mistakes cells={report.confusion} />
              <ClassQuality model={model} />
              <Versions report={report} inUse={model.version} />
            </>
          )}
        </div>
      ) : (
        <Loading what="the training" error={error} />
      )}
    </main>
  );
}
