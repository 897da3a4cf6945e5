import { Download } from "lucide-react";
import { useState } from "react";
import { answer, api } from "../api/client";
import type { Schemas } from "../api/types";
import { useTask } from "../api/useTask";
import { Choice } from "../ui/Choice";
import { count, megabytes } from "../ui/format";
import { Problem } from "../ui/Problem";
import { TaskProgress } from "../ui/TaskProgress";
import { download } from "./download";

export function BackupForm() {
  const [images, setImages] = useState(false);
  const task = useTask<Schemas["BackupReport"]>();
  const start = () =>
    task.mutate(async ({ query }) => {
      const packed = await answer(
        api.POST("/api/downloads/backup", { params: { query }, body: { images } }),
      );
      download(packed.download);
      return packed.report;
    });
  const { data: report } = task;
  return (
    <>
      <p className="muted">
        The whole project as one zip: labels, history, models and uploads. Restore, in the Data
        view, makes a project of it again.
      </p>
      <Choice label="Include all images" checked={images} onChange={setImages}>
        Also those outside the project’s folder, as for a move to another computer.
      </Choice>
      <div className="row">
        <span className="grow" />
        <button className="primary" disabled={task.isPending} onClick={start}>
          <Download /> Download backup
        </button>
      </div>
      <TaskProgress task={task} doing="Backing up" />
      <Problem error={task.error} />
      {report && (
        <output className="report">
          The backup ({megabytes(report.bytes)}) is in your browser’s downloads.
          {report.outside > 0 && ` It only points to ${count(report.outside, "outside file")}.`}
          {report.missing.length > 0 &&
            ` Gone, and so not in it: ${count(report.missing.length, "file")}, such as ${report.missing[0]}`}
        </output>
      )}
    </>
  );
}
