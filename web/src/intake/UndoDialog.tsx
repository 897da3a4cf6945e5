import { answer, api } from "../api/client";
import type { Schemas } from "../api/types";
import { useTask } from "../api/useTask";
import { Dialog } from "../ui/Dialog";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";
import { TaskProgress } from "../ui/TaskProgress";

const MAX_NAMES = 10;

interface Props {
  id: number;
  onUndone: () => void;
  onClose: () => void;
}

export function UndoDialog({ id, onUndone, onClose }: Props) {
  const task = useTask<Schemas["UndoReport"]>();
  const undo = () =>
    task.mutate(
      ({ query }) =>
        answer(
          api.POST("/api/imports/{import_id}/undo", { params: { query, path: { import_id: id } } }),
        ),
      { onSuccess: onUndone },
    );
  const { data: report } = task;
  return (
    <Dialog title={report ? "The import is undone" : "Undo this import?"} onClose={onClose}>
      {report ? (
        <output className="report stack tight">
          <strong>
            Removed {count(report.removed, "image")}.
            {report.restored > 0 && ` Put ${count(report.restored, "image")} back as before.`}
          </strong>
          {report.kept.length > 0 && (
            <span>
              Kept {count(report.kept.length, "image")} with later work:{" "}
              {report.kept.slice(0, MAX_NAMES).join(", ")}
              {report.kept.length > MAX_NAMES && ", …"}
            </span>
          )}
        </output>
      ) : (
        <p>
          Its images and labels leave the project, and labels that it replaced come back. Images
          that anybody has worked on since stay as they are. Your own files are not touched.
        </p>
      )}
      <TaskProgress task={task} doing="Undoing" />
      <Problem error={task.error} />
      <div className="row">
        <span className="grow" />
        <button onClick={onClose}>{report ? "OK" : "Cancel"}</button>
        {!report && (
          <button className="primary" disabled={task.isPending} onClick={undo}>
            Undo the import
          </button>
        )}
      </div>
    </Dialog>
  );
}
