import { LayoutGrid, type LucideIcon, TextSearch, ShieldCheck, Sparkles } from "lucide-react";
import type { ComponentType } from "react";
import { Link, Redirect } from "wouter";
import { AuditTab } from "../assure/AuditTab";
import { RestTab } from "../assure/RestTab";
import { FindTab } from "../finding/FindTab";
import { ReviewTab } from "../review/ReviewTab";
import { dropFocus } from "../ui/useKeys";
import "./autolabel.css";

interface Tab {
  /** The tab lives at `/auto/PATH`. */
  path: string;
  name: string;
  icon: LucideIcon;
  Panel: ComponentType;
}

const TABS: Tab[] = [
  // Finding objects
  { path: "find", name: "Find", icon: TextSearch, Panel: FindTab },

  // Reviewing them
  { path: "review", name: "Review", icon: LayoutGrid, Panel: ReviewTab },

  // Labeling the rest, and auditing labels
  { path: "rest", name: "Label the rest", icon: Sparkles, Panel: RestTab },
  { path: "audit", name: "Audit", icon: ShieldCheck, Panel: AuditTab },
];

export function AutoLabelPage({ tab }: { tab?: string }) {
  const shown = TABS.find(({ path }) => path === tab);
  if (!shown) return <Redirect to={TABS[0] ? `/auto/${TABS[0].path}` : "/"} replace />;
  return (
    <main className="auto-label">
      <nav className="auto-tabs row" aria-label="Auto-label">
        {TABS.map(({ path, name, icon: Icon }) => (
          <Link
            key={path}
            href={`/auto/${path}`}
            onClick={dropFocus}
            aria-current={path === tab ? "page" : undefined}
          >
            <Icon /> {name}
          </Link>
        ))}
      </nav>
      <div className="auto-panel">
        <shown.Panel />
      </div>
    </main>
  );
}
