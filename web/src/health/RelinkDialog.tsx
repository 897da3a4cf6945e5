import { answer, api } from "../api/client";
import type { Schemas } from "../api/types";
import { useTask } from "../api/useTask";
import { FolderBrowser } from "../intake/FolderBrowser";
import { Dialog } from "../ui/Dialog";
import { count, number } from "../ui/format";
import { Problem } from "../ui/Problem";
import { TaskProgress } from "../ui/TaskProgress";

export function RelinkDialog({ onClose }: { onClose: () => void }) {
  const task = useTask<Schemas["RelinkReport"]>();
  const search = (folder: string) =>
    task.isPending ||
    task.mutate(async ({ query }) => {
      const report = await answer(api.POST("/api/relink", { params: { query }, body: { folder } }));
      if (!report.missing) onClose();
      return report;
    });
  return (
    <Dialog title="Find moved files" onClose={onClose}>
      <FolderBrowser action="Search this folder" onChoose={search}>
        <p className="muted">
          Files are recognised by their content, whatever they are called now.
        </p>
      </FolderBrowser>
      <TaskProgress task={task} doing="Searching" />
      <Problem error={task.error} />
      {task.data && (
        <output className="report">
          Found {count(task.data.found, "file")}. Still missing or changed:{" "}
          {number(task.data.missing)}.
        </output>
      )}
    </Dialog>
  );
}
