import { ArchiveRestore } from "lucide-react";
import { useState } from "react";
import { openProject } from "../account/NewProject";
import { answer, api } from "../api/client";
import { useMe } from "../api/me";
import { useTask } from "../api/useTask";
import { send } from "../intake/upload";
import { Card } from "../ui/Card";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Problem";
import { TaskProgress } from "../ui/TaskProgress";

const About = () => (
  <p className="muted">
    A backup becomes a project of its own, with its labels, history and models. This project stays
    as it is.
  </p>
);

export const RestoreCard = () => (
  <Card title="Restore" tools={<RestoreButton />} wide>
    <About />
  </Card>
);

export function RestoreButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button onClick={() => setOpen(true)}>
        <ArchiveRestore /> Restore a backup
      </button>
      {open && (
        <Dialog title="Restore a backup" onClose={() => setOpen(false)}>
          <About />
          <RestoreForm />
        </Dialog>
      )}
    </>
  );
}

function RestoreForm() {
  const { team } = useMe();
  const task = useTask<string>();
  const restore = (file: File, title: string) =>
    task.mutate(async (running) => {
      const params = { path: { upload: await send([{ path: file.name, file }], running) } };
      const made = await answer(
        api.POST("/api/uploads/{upload}/restore", { params, body: { title } }),
      );
      if (team) openProject({ name: made });
      return made;
    });
  if (task.data && !team) {
    return (
      <output className="report">
        The project is restored. To open it, run <code>{`vilod up --project "${task.data}"`}</code>
      </output>
    );
  }
  return (
    <Form
      onSend={(value, form) =>
        restore(new FormData(form).get("backup") as File, value("title").trim())
      }
    >
      <Field label="The backup’s zip" name="backup" type="file" accept=".zip" />
      <Field label="Title" name="title" maxLength={60} autoComplete="off" />
      <TaskProgress task={task} doing="Restoring" />
      <Problem error={task.error} />
      <button className="primary" disabled={task.isPending}>
        Restore
      </button>
    </Form>
  );
}
