import { useQuery } from "@tanstack/react-query";
import { Images, Unplug } from "lucide-react";
import { Redirect, Route, Switch } from "wouter";
import { MembersPage } from "../account/MembersPage";
import { BASE } from "../api/base";
import { ApiError } from "../api/errors";
import { covers, meQuery } from "../api/me";
import { useConnection } from "../api/status";
import { AutoLabelPage } from "../autolabel/AutoLabelPage";
import { CrowdPage } from "../crowd/CrowdPage";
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
import { Refused } from "./Refused";
import { TopBar } from "./TopBar";
import "./shell.css";

export function App() {
  const problem = useConnection((connection) => connection.problem);
  const hasImages = useConnection(({ status }) => status && status.images > 0);
  const { data: me, error } = useQuery(meQuery);
  const replaced = error instanceof ApiError && error.status === 401 ? 401 : undefined;
  const refusal = useConnection((connection) => connection.refusal) ?? replaced;
  if (BASE && (refusal === 401 || refusal === 404)) {
    return <Refused status={refusal} wasOpen={hasImages !== undefined} />;
  }
  if (hasImages === undefined || !me) {
    return problem ? (
      <Empty icon={Unplug} title="Not connected">
        {problem}
      </Empty>
    ) : (
      <Empty title="Opening the project" />
    );
  }
  const [reviewer, owner] = [covers(me.role, "reviewer"), covers(me.role, "owner")];
  return (
    <div className="app">
      <TopBar />
      <SaveProblems away={problem} />
      {reviewer && <FailedJobs />}
      <Switch>
        {me.team && <Route path="/members" component={MembersPage} />}
        {owner && <Route path="/add" component={AddPage} />}
        {!hasImages && (owner ? <Redirect to="/add" replace /> : <Route component={NoImages} />)}
        <Route path="/" component={Workbench} />
        <Route path="/label/:id">{({ id }) => <EditorPage id={Number(id)} />}</Route>
        {reviewer && <Route path="/auto/:tab?">{({ tab }) => <AutoLabelPage tab={tab} />}</Route>}
        {reviewer && <Route path="/training" component={TrainingPage} />}
        {reviewer && <Route path="/crowd/:id?/:tab?">{(place) => <CrowdPage {...place} />}</Route>}
        {owner && <Route path="/data" component={HealthPage} />}
        {owner && <Route path="/serving" component={ServingPage} />}
        <Route path="/people/:tab?">{({ tab }) => <PeoplePage tab={tab} />}</Route>
        <Redirect to="/" replace />
      </Switch>
      <ExportDialog />
    </div>
  );
}

const NoImages = () => (
  <main>
    <Empty icon={Images} title="No images yet">
      They appear here as soon as an owner adds them.
    </Empty>
  </main>
);
