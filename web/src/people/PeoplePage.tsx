import { ChartColumn, ClipboardCheck, History } from "lucide-react";
import { Redirect } from "wouter";
import { useMay } from "../api/me";
import { TabLinks } from "../ui/TabLinks";
import { FiguresTab } from "./FiguresTab";
import { HistoryTab } from "./HistoryTab";
import { PersonSelect } from "./PersonSelect";
import { ReviewTab } from "./ReviewTab";
import "../autolabel/autolabel.css";
import "./people.css";

const TABS = [
  { path: "review", name: "Review", icon: ClipboardCheck, Panel: ReviewTab },
  { path: "figures", name: "Figures", icon: ChartColumn, Panel: FiguresTab },
  { path: "history", name: "History", icon: History, Panel: HistoryTab },
];

export function PeoplePage({ tab }: { tab?: string }) {
  const reviewer = useMay("reviewer");
  const tabs = reviewer ? TABS : TABS.slice(1);
  const shown = tabs.find(({ path }) => path === tab);
  if (!shown) return <Redirect to={`/people/${tabs[0]!.path}`} replace />;
  return (
    <main className="auto-label people">
      <nav className="auto-tabs row" aria-label="People">
        <TabLinks base="/people" tabs={tabs} open={tab} />
        <span className="grow" />
        {reviewer && tab !== "figures" && <PersonSelect />}
      </nav>
      <div className="auto-panel">
        <shown.Panel />
      </div>
    </main>
  );
}
