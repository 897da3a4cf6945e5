import { Folder, FolderOpen } from "lucide-react";
import { answer, api } from "../api/client";
import { Confirm } from "../ui/Confirm";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";
import { Accounts } from "./Accounts";
import { Invitations } from "./Invitations";
import { Caption, Panel, Rows } from "./Panel";
import { projectUrl, useProjects, useTeamChange, useTeamQuery } from "./team";

export function AdminPage({ me }: { me: string }) {
  return (
    <main className="team-page">
      <h1>Administration</h1>
      <h2 className="muted">The people, folders and projects of this server</h2>
      <Accounts me={me} />
      <Invitations
        about="To bring someone straight into a project, invite them on its Members page."
        list={() => answer(api.GET("/api/team/invitations"))}
        send={(value) => {
          const body = { administrator: !!value("administrator"), note: value("note") };
          return answer(api.POST("/api/team/invitations", { body }));
        }}
        withdraw={(params) =>
          answer(api.DELETE("/api/team/invitations/{invitation_id}", { params }))
        }
      >
        <label className="field">
          As
          <select name="administrator">
            <option value="">Member</option>
            <option value="yes">Administrator</option>
          </select>
        </label>
      </Invitations>
      <Roots />
      <Projects />
    </main>
  );
}

function Roots() {
  const roots = useTeamQuery("roots", () => answer(api.GET("/api/team/roots")));
  const allow = useTeamChange((folder: string) =>
    answer(api.POST("/api/team/roots", { body: { folder } })),
  );
  const remove = useTeamChange((folder: string) =>
    answer(api.DELETE("/api/team/roots", { params: { query: { folder } } })),
  );
  return (
    <Panel
      title="Allowed folders"
      about="Administrators can add images from these folders and buckets, and export to the folders."
    >
      <Rows of={roots} none="None yet, so images come only by upload.">
        {(folder) => (
          <li key={folder}>
            <Folder />
            <Caption name={folder} />
            <button
              className="quiet"
              aria-label={`Remove ${folder}`}
              onClick={() => remove.mutate(folder)}
            >
              Remove
            </button>
          </li>
        )}
      </Rows>
      <Form
        className="team-form"
        onSend={(value, form) =>
          allow.mutate(value("folder").trim(), { onSuccess: () => form.reset() })
        }
      >
        <Field
          label="Folder on the server"
          name="folder"
          placeholder="/data/images or s3://bucket/prefix"
          spellCheck={false}
        />
        <button disabled={allow.isPending}>Allow</button>
      </Form>
      <Problem error={allow.error ?? remove.error} />
    </Panel>
  );
}

function Projects() {
  const detach = useTeamChange((name: string) =>
    answer(api.DELETE("/api/team/projects/{name}", { params: { path: { name } } })),
  );
  return (
    <Panel title="Projects">
      <Rows of={useProjects()} none="There are none.">
        {({ name, title, members }) => (
          <li key={name}>
            <FolderOpen />
            <Caption name={title}>
              <a href={`${projectUrl(name)}members`}>{count(members, "member")}</a>
            </Caption>
            <Confirm
              action="Detach"
              question={`Detach ${title}?`}
              run={() => detach.mutateAsync(name)}
            >
              It leaves this server, and its members lose access. Its folder stays on the disk with
              all labels, and can be attached again.
            </Confirm>
          </li>
        )}
      </Rows>
      {detach.data && <output className="report">The project stays in {detach.data}.</output>}
    </Panel>
  );
}
