import { RestoreCard } from "../export/Restore";
import { ForkCard } from "../people/Fork";
import { Only } from "../shell/Only";
import { DoctorCard } from "./DoctorCard";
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
        <Only to="administrator">
          <RestoreCard />
          <DoctorCard />
        </Only>
      </div>
    </main>
  );
}
