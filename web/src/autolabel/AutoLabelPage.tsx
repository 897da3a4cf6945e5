import { LayoutGrid, TextSearch, ShieldCheck, Sparkles } from "lucide-react";
import { Redirect } from "wouter";
import { AuditTab } from "../assure/AuditTab";
import { RestTab } from "../assure/RestTab";
import { FindTab } from "../finding/FindTab";
import { ReviewTab } from "../review/ReviewTab";
import { TabLinks } from "../ui/TabLinks";
import "./autolabel.css";

const TABS = [
  { path: "find", name: "Find", icon: TextSearch, Panel: FindTab },
  { path: "review", name: "Review", icon: LayoutGrid, Panel: ReviewTab },
  { path: "rest", name: "Label the rest", icon: Sparkles, Panel: RestTab },
  { path: "audit", name: "Audit", icon: ShieldCheck, Panel: AuditTab },
];

export function AutoLabelPage({ tab }: { tab?: string }) {
  const shown = TABS.find(({ path }) => path === tab);
  if (!shown) return <Redirect to="/auto/find" replace />;
  return (
    <main className="auto-label">
      <nav className="auto-tabs row" aria-label="Auto-label">
        <TabLinks base="/auto" tabs={TABS} open={tab} />
      </nav>
      <div className="auto-panel">
        <shown.Panel />
      </div>
    </main>
  );
}
