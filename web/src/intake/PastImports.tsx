import { useQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { useState } from "react";
import { answer, api } from "../api/client";
import type { PastImport } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";
import { Report } from "./Report";

const when = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export function PastImports({ onUndo }: { onUndo: (id: number) => void }) {
  const [shown, setShown] = useState<number>();
  const { data: imports, error } = useQuery({
    queryKey: ["imports"],
    queryFn: () => answer(api.GET("/api/imports")),
    staleTime: 0,
  });
  if (!imports?.length) return <Problem error={error} />;
  return (
    <section className="card past-imports" aria-label="Past imports">
      <h3>Past imports</h3>
      <ul>
        {imports.map((past) => (
          <li key={past.id} className="row">
            <div className="grow">
              <div className="clip" title={past.source}>
                <strong>{past.source.split(/[/\\]/).at(-1)}</strong>
              </div>
              <span className="muted">{describe(past)}</span>
            </div>
            {past.finished && (
              <button className="quiet" onClick={() => setShown(past.id)}>
                Report
              </button>
            )}
            {past.undone ? (
              <span className="mark">Undone</span>
            ) : (
              <button onClick={() => onUndo(past.id)}>
                <Undo2 /> Undo
              </button>
            )}
          </li>
        ))}
      </ul>
      {shown !== undefined && (
        <Dialog title="The import’s report" onClose={() => setShown(undefined)}>
          <PastReport id={shown} />
        </Dialog>
      )}
    </section>
  );
}

const describe = ({ at, added, labeled, drafts, finished }: PastImport) =>
  [
    when.format(at * 1000),
    count(added, "new image"),
    labeled + drafts > 0 && `labels for ${count(labeled + drafts, "image")}`,
    !finished && "unfinished: adding it again does the rest",
  ]
    .filter(Boolean)
    .join(" · ");

function PastReport({ id }: { id: number }) {
  const { data, error } = useQuery({
    queryKey: ["imports", id],
    queryFn: () =>
      answer(api.GET("/api/imports/{import_id}", { params: { path: { import_id: id } } })),
  });
  return data ? <Report report={data} /> : <Problem error={error} />;
}
