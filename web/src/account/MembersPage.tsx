import type { ComponentProps } from "react";
import { answer, api } from "../api/client";
import { useMay, useMe } from "../api/me";
import { Confirm } from "../ui/Confirm";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Problem";
import { NameField } from "./fields";
import { Invitations } from "./Invitations";
import { Avatar, Caption, Panel, Rows } from "./Panel";
import { ProjectPanel } from "./ProjectPanel";
import { useProjectTitle } from "./ProjectSwitcher";
import { type Role, ROLES, useMembers, useTeamChange } from "./team";

const RoleSelect = (props: ComponentProps<"select">) => (
  <select name="role" {...props}>
    {Object.entries(ROLES).map(([role, [name, may]]) => (
      <option key={role} value={role} title={may}>
        {name}
      </option>
    ))}
  </select>
);

const RoleField = () => (
  // oxlint-disable-next-line jsx-a11y/label-has-associated-control -- It holds the select.
  <label className="field">
    Role <RoleSelect />
  </label>
);

export function MembersPage() {
  const owner = useMay("owner");
  const title = useProjectTitle();
  return (
    <main className="team-page">
      <h2>{title}</h2>
      <Members />
      {owner && (
        <>
          <Invitations
            about="For someone with or without an account."
            list={() => answer(api.GET("/api/invitations"))}
            send={(value) => {
              const body = { role: value("role") as Role, note: value("note") };
              return answer(api.POST("/api/invitations", { body }));
            }}
            withdraw={(params) =>
              answer(api.DELETE("/api/invitations/{invitation_id}", { params }))
            }
          >
            <RoleField />
          </Invitations>
          <ProjectPanel title={title} />
        </>
      )}
    </main>
  );
}

function Members() {
  const me = useMe();
  const owner = useMay("owner");
  const members = useMembers();
  const set = useTeamChange(({ name, role }: { name: string; role: string }) => {
    const request = { params: { path: { name } }, body: { role: role as Role } };
    return answer(api.PUT("/api/members/{name}", request));
  });
  const remove = useTeamChange((name: string) =>
    answer(api.DELETE("/api/members/{name}", { params: { path: { name } } })),
  );
  const leave = () => answer(api.POST("/api/leave")).then(() => location.assign("/"));
  return (
    <Panel title="Members" about="The server’s administrators are in every project too.">
      <Rows of={members} none="Nobody yet. Invite your team below.">
        {({ name, role, disabled }) => (
          <li key={name}>
            <Avatar name={name} />
            <Caption name={name}>{disabled ? "This account is disabled." : ROLES[role][1]}</Caption>
            {owner ? (
              <RoleSelect
                aria-label={`Role of ${name}`}
                value={role}
                onChange={({ target }) => set.mutate({ name, role: target.value })}
              />
            ) : (
              <span className="team-tag">{role}</span>
            )}
            <span className="row-end">
              {name === me.name ? (
                <Confirm action="Leave" question="Leave this project?" run={leave}>
                  Your labels stay. An owner can add you again.
                </Confirm>
              ) : (
                owner && (
                  <Confirm
                    action="Remove"
                    question={`Remove ${name}?`}
                    run={() => remove.mutateAsync(name)}
                  >
                    They lose access at once. Their labels stay.
                  </Confirm>
                )
              )}
            </span>
          </li>
        )}
      </Rows>
      {owner && (
        <Form
          className="team-form"
          onSend={(value, form) => {
            const member = { name: value("name").trim(), role: value("role") };
            set.mutate(member, { onSuccess: () => form.reset() });
          }}
        >
          <NameField label="Add someone who has an account" placeholder="Name" autoComplete="off" />
          <RoleField />
          <button disabled={set.isPending}>Add</button>
        </Form>
      )}
      <Problem error={set.error} />
    </Panel>
  );
}
