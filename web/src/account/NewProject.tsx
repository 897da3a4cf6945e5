import { useMutation } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { FolderBrowser } from "../intake/FolderBrowser";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Problem";
import { projectUrl } from "./team";
import "../intake/intake.css";

export const openProject = ({ name }: { name: string }) => location.assign(projectUrl(name));

export function CreateDialog({ onClose }: { onClose: () => void }) {
  const create = useMutation({
    mutationFn: (title: string) => answer(api.POST("/api/team/projects", { body: { title } })),
    onSuccess: openProject,
  });
  return (
    <Dialog title="New project" onClose={onClose}>
      <Form onSend={(value) => create.mutate(value("title"))}>
        <Field label="Title" name="title" maxLength={80} autoComplete="off" />
        <Problem error={create.error} />
        <button className="primary" disabled={create.isPending}>
          Create the project
        </button>
      </Form>
    </Dialog>
  );
}

export function AttachDialog({ onClose }: { onClose: () => void }) {
  const attach = useMutation({
    mutationFn: (folder: string) => answer(api.POST("/api/team/attach", { body: { folder } })),
    onSuccess: openProject,
  });
  return (
    <Dialog title="Attach a project" onClose={onClose}>
      <FolderBrowser
        ofServer
        action="Attach this project"
        onChoose={(folder) => attach.mutate(folder)}
      >
        <p className="muted">
          Choose a project’s folder on the server. It stays where it is, with its labels and models.
        </p>
      </FolderBrowser>
      <Problem error={attach.error} />
    </Dialog>
  );
}
