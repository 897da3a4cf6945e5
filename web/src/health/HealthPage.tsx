import { ForkCard } from "../people/Fork";
import { DuplicateCard } from "./DuplicateCard";
import { FileCard } from "./FileCard";
import { SplitCard } from "./SplitCard";
import "./health.css";

export function HealthPage() {
  return (
    <main className="health-page">
      <div className="report-cards">
        <FileCard />
        <SplitCard />
        <DuplicateCard />
        <ForkCard />
      </div>
    </main>
  );
}
