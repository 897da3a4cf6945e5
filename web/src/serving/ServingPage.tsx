import { RadioTower } from "lucide-react";
import { Link } from "wouter";
import { useEndpoint } from "../api/serving";
import { useStatus } from "../api/status";
import { Empty } from "../ui/Empty";
import { Loading } from "../ui/Loading";
import { KeptCard } from "./KeptCard";
import { KeysCard } from "./KeysCard";
import { VersionCard } from "./VersionCard";
import "./serving.css";

export function ServingPage() {
  const { model } = useStatus();
  const { data: endpoint, error } = useEndpoint();
  return (
    <main className="serving-page">
      {!model ? (
        <Empty icon={RadioTower} title="No model to serve yet">
          Once one is trained, your own programs can send it images here.
          <Link href="/">Start labeling</Link>
        </Empty>
      ) : endpoint ? (
        <div className="report-cards">
          <VersionCard endpoint={endpoint} />
          <KeysCard endpoint={endpoint} />
          <KeptCard endpoint={endpoint} />
        </div>
      ) : (
        <Loading what="the endpoint" error={error} />
      )}
    </main>
  );
}
