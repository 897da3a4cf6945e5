import { useQuery } from "@tanstack/react-query";
import { Unplug } from "lucide-react";
import { Redirect, Route, Switch } from "wouter";
import { meQuery } from "../api/me";
import { useConnection } from "../api/status";
import { AutoLabelPage } from "../autolabel/AutoLabelPage";
import { EditorPage } from "../editor/EditorPage";
import { ExportDialog } from "../export/ExportDialog";
import { HealthPage } from "../health/HealthPage";
import { AddPage } from "../intake/AddPage";
import { PeoplePage } from "../people/PeoplePage";
import { SaveProblems } from "../saving/SaveProblems";
import { ServingPage } from "../serving/ServingPage";
import { TrainingPage } from "../training/TrainingPage";
import { Empty } from "../ui/Empty";
import { Workbench } from "../workbench/Workbench";
import { FailedJobs } from "./FailedJobs";
import { TopBar } from "./TopBar";
import "./shell.css";

export function App() {
  const problem = useConnection((connection) => connection.problem);
  const hasImages = useConnection(({ status }) => status && status.images > 0);
  const me = useQuery(meQuery).data;
  if (hasImages === undefined || !me) {
    return problem ? (
      <Empty icon={Unplug} title="Not connected">
        {problem}
      </Empty>
    ) : (
      <Empty title="Opening the project" />
    );
  }
  return (
    <div className="app">
      <TopBar />
      <SaveProblems away={problem} />
      <FailedJobs />
      <Switch>
        <Route path="/add" component={AddPage} />
        {!hasImages && <Redirect to="/add" replace />}
        <Route path="/" component={Workbench} />
        <Route path="/label/:id">{({ id }) => <EditorPage id={Number(id)} />}</Route>
        <Route path="/auto/:tab?">{({ tab }) => <AutoLabelPage tab={tab} />}</Route>
        <Route path="/training" component={TrainingPage} />
        <Route path="/serving" component={ServingPage} />
        <Route path="/people/:tab?">{({ tab }) => <PeoplePage tab={tab} />}</Route>
        <Route path="/data" component={HealthPage} />
        <Redirect to="/" replace />
      </Switch>
      <ExportDialog />
    </div>
  );
}
