import { CircleCheck } from "lucide-react";
import type { AuditReport } from "../api/assure";
import { useCard } from "../api/cards";
import { visitEditor } from "../navigation/place";
import { Empty } from "../ui/Empty";
import { count, number } from "../ui/format";
import { Problem } from "../ui/Problem";
import { once, useKeys } from "../ui/useKeys";
import { Evidence } from "./Evidence";
import { FindingList } from "./FindingList";
import { KINDS } from "./kinds";
import { useSettling } from "./useSettling";

export function AuditDesk({ report }: { report: AuditReport }) {
  const { findings, current, choose, step, settle, undo, error } = useSettling(report.findings);
  const edit = () => current && visitEditor(current.image_id, [current.image_id]);
  useKeys({
    enter: once(() => settle("fix")),
    x: once(() => settle("dismiss")),
    e: edit,
    z: once(undo),
    "mod+z": once(undo),
    arrowdown: () => step(1),
    arrowup: () => step(-1),
  });
  return (
    <>
      <FindingList findings={findings} current={current} onChoose={choose} />
      <section className="suspect" aria-label="Finding">
        {current ? (
          <p className="row">
            <strong className="clip">{current.message}</strong>
            <ImageName id={current.image_id} />
          </p>
        ) : (
          <span />
        )}
        <div className="canvas-area">
          {current ? (
            <Evidence key={current.id} finding={current} />
          ) : (
            <Empty icon={CircleCheck} title="Nothing is left to look at">
              The last audit read {count(report.images ?? 0, "image")}.
            </Empty>
          )}
        </div>
        <div className="row">
          <output className="grow clip muted" aria-label="Settled">
            {number(report.fixed)} fixed, {number(report.dismissed)} dismissed
          </output>
          <Problem error={error} />
          <button disabled={report.last_settled === null} onClick={undo}>
            Undo <kbd aria-hidden>Z</kbd>
          </button>
          <button disabled={!current} onClick={edit}>
            Edit <kbd aria-hidden>E</kbd>
          </button>
          <button disabled={!current} onClick={() => settle("dismiss")}>
            Dismiss <kbd aria-hidden>X</kbd>
          </button>
          <button className="primary" disabled={!current} onClick={() => settle("fix")}>
            {current ? KINDS[current.kind].fix : "Fix"} <kbd aria-hidden>Enter</kbd>
          </button>
        </div>
      </section>
    </>
  );
}

const ImageName = ({ id }: { id: number }) => (
  <span className="grow clip muted">{useCard(id).data?.name}</span>
);
