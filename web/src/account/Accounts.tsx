import { useState } from "react";
import { answer, api } from "../api/client";
import type { Schemas } from "../api/types";
import { Confirm } from "../ui/Confirm";
import { Problem } from "../ui/Problem";
import { ShownOnce } from "../ui/ShownOnce";
import { Avatar, Caption, Panel, Rows } from "./Panel";
import { day, useTeamChange, useTeamQuery } from "./team";

const patch = ({ name, ...body }: Schemas["AccountChange"] & { name: string }) =>
  answer(api.PATCH("/api/team/accounts/{name}", { params: { path: { name } }, body }));

function standing({ disabled, has_password, created_at }: Schemas["Account"]) {
  if (disabled) return "Disabled";
  return has_password ? `Joined ${day(created_at)}` : "Has to choose a new password";
}

export function Accounts({ me }: { me: string }) {
  const accounts = useTeamQuery("accounts", () => answer(api.GET("/api/team/accounts")));
  const change = useTeamChange(patch);
  const disable = useTeamChange((name: string) => patch({ name, disabled: true }));
  const [reset, setReset] = useState<{ name: string; link: string }>();
  const resetting = useTeamChange(async (name: string) => {
    const params = { path: { name } };
    setReset({ name, ...(await answer(api.POST("/api/team/accounts/{name}/reset", { params }))) });
  });
  return (
    <Panel title="Accounts" about="An administrator is in every project, and manages this page.">
      {reset && (
        <ShownOnce label="Reset link" secret={reset.link}>
          Send this link to {reset.name}. It works once, for a day.
        </ShownOnce>
      )}
      <Problem error={change.error} />
      <Rows of={accounts} none="There are none.">
        {(account) => {
          const { name, administrator, disabled } = account;
          return (
            <li key={name}>
              <Avatar name={name} />
              <Caption name={name}>{standing(account)}</Caption>
              {name === me ? (
                <span className="team-tag">you</span>
              ) : disabled ? (
                <button className="quiet" onClick={() => change.mutate({ name, disabled: false })}>
                  Enable
                </button>
              ) : (
                <>
                  <Confirm
                    action="Reset password"
                    question={`Reset the password of ${name}?`}
                    run={() => resetting.mutateAsync(name)}
                  >
                    Their password, logins and API tokens end at once. You get a link to send them.
                  </Confirm>
                  <Confirm
                    action="Disable"
                    question={`Disable ${name}?`}
                    run={() => disable.mutateAsync(name)}
                  >
                    Their logins, API tokens and invitations end at once. Their labels stay.
                  </Confirm>
                </>
              )}
              <select
                aria-label={`Standing of ${name}`}
                value={administrator ? "administrator" : ""}
                onChange={({ target }) => change.mutate({ name, administrator: !!target.value })}
              >
                <option value="">Member</option>
                <option value="administrator">Administrator</option>
              </select>
            </li>
          );
        }}
      </Rows>
    </Panel>
  );
}
