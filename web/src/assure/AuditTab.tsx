import { useMutation } from "@tanstack/react-query";
import { RefreshCw, ShieldCheck } from "lucide-react";
import { useState } from "react";
import { useAudit } from "../api/assure";
import { answer, api } from "../api/client";
import { useJob, useStatus } from "../api/status";
import { Empty } from "../ui/Empty";
import { number } from "../ui/format";
import { Loading } from "../ui/Loading";
import { Problem } from "../ui/Problem";
import { keepKeysWorking } from "../ui/useKeys";
import { AuditDesk } from "./AuditDesk";
import { type Kind, KINDS } from "./kinds";
import { Working } from "./Working";
import "./audit.css";

export function AuditTab() {
  const [kind, setKind] = useState<Kind>();
  const { data: report, error } = useAudit(kind);
  const { boxes } = useStatus();
  const job = useJob("audit");
  const start = useMutation({ mutationFn: () => answer(api.POST("/api/audit")) });
  if (!report) return <Loading what="the audit" error={error} />;
  if (report.images === null) {
    return (
      <Empty icon={ShieldCheck} title="Find mistakes in your labels">
        <p className="audit-pitch">
          Each done image is judged by a model that did not learn from it. Likely wrong classes,
          missed objects, and loose or doubled boxes come up worst first, and one key fixes each.
          {!boxes && " Label some images first."}
        </p>
        <Working kind="audit" />
        {!job && (
          <button className="primary" disabled={!boxes} onClick={() => start.mutate()}>
            Audit the labels
          </button>
        )}
        <Problem error={start.error} />
      </Empty>
    );
  }
  const total = Object.values(report.open).reduce((sum, some) => sum + some, 0);
  const filter = (value: Kind | undefined, name: string, findings = 0) => (
    <button
      key={name}
      className="quiet"
      aria-pressed={kind === value}
      onClick={() => setKind(value)}
    >
      {name} <span className="muted">{number(findings)}</span>
    </button>
  );
  return (
    <div className="audit" onMouseDownCapture={keepKeysWorking}>
      <div className="audit-bar row">
        {filter(undefined, "All", total)}
        {(Object.keys(KINDS) as Kind[]).map((one) =>
          filter(one, KINDS[one].name, report.open[one]),
        )}
        <span className="grow" />
        <Problem error={error ?? start.error} />
        <Working kind="audit" />
        {!job && report.outdated && <span className="muted">Labels changed since this audit.</span>}
        {!job && (
          <button onClick={() => start.mutate()}>
            <RefreshCw /> Audit again
          </button>
        )}
      </div>
      <AuditDesk report={report} />
    </div>
  );
}
