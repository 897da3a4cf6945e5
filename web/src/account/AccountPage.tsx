import { KeyRound, Monitor } from "lucide-react";
import { answer, api } from "../api/client";
import type { Schemas } from "../api/types";
import { Field } from "../ui/Field";
import { Form, type Values } from "../ui/Form";
import { Problem } from "../ui/Problem";
import { ShownOnce } from "../ui/ShownOnce";
import { NewPasswordField } from "./fields";
import { Caption, Panel, Rows } from "./Panel";
import { day, useTeamChange, useTeamQuery } from "./team";

export function AccountPage({ me }: { me: Schemas["Identity"] }) {
  return (
    <main className="team-page">
      <h1>Your account</h1>
      <h2 className="muted">Signed in as {me.name}</h2>
      <Password name={me.name} />
      <Tokens />
      <Panel title="Logins" about="The browsers in which you are signed in.">
        <Keys kind="login" current={me.key_id} />
      </Panel>
    </main>
  );
}

function Password({ name }: { name: string }) {
  const change = useTeamChange((value: Values) =>
    answer(api.PUT("/api/team/password", { body: { old: value("old"), new: value("password") } })),
  );
  return (
    <Panel title="Password" about="A new one signs you out of your other browsers.">
      <Form
        className="team-form"
        onSend={(value, form) => change.mutate(value, { onSuccess: () => form.reset() })}
      >
        <input hidden readOnly autoComplete="username" value={name} />
        <Field
          label="Present password"
          name="old"
          type="password"
          autoComplete="current-password"
        />
        <NewPasswordField label="New password" />
        <button disabled={change.isPending}>Change password</button>
      </Form>
      <Problem error={change.error} />
      {change.isSuccess && <output className="report">Your password is changed.</output>}
    </Panel>
  );
}

function Tokens() {
  const create = useTeamChange((value: Values) => {
    const body = { name: value("name"), days: Number(value("days")) || null };
    return answer(api.POST("/api/team/keys", { body }));
  });
  return (
    <Panel title="API tokens" about="A script that holds one can do all that you can.">
      <Form
        className="team-form"
        onSend={(value, form) => create.mutate(value, { onSuccess: () => form.reset() })}
      >
        <Field label="What will use it" name="name" maxLength={80} autoComplete="off" />
        <label className="field">
          Expires
          <select name="days" defaultValue="90">
            <option value="7">In a week</option>
            <option value="90">In 90 days</option>
            <option value="365">In a year</option>
            <option value="">Never</option>
          </select>
        </label>
        <button disabled={create.isPending}>Create token</button>
      </Form>
      <Problem error={create.error} />
      {create.data && (
        <ShownOnce label="Token" secret={create.data.secret}>
          Send it as <code>Authorization: Bearer TOKEN</code>.
        </ShownOnce>
      )}
      <Keys kind="token" />
    </Panel>
  );
}

function Keys({ kind, current }: { kind: Schemas["AccountKey"]["kind"]; current?: number }) {
  const { data, error } = useTeamQuery("keys", () => answer(api.GET("/api/team/keys")));
  const revoke = useTeamChange((key_id: number) =>
    answer(api.DELETE("/api/team/keys/{key_id}", { params: { path: { key_id } } })),
  );
  const [Icon, action] = kind === "token" ? [KeyRound, "Revoke"] : [Monitor, "Sign out"];
  return (
    <>
      <Rows of={{ data: data?.filter((key) => key.kind === kind), error }} none="You have none.">
        {({ id, name, used_at, expires_at }) => (
          <li key={id}>
            <Icon />
            <Caption name={name}>
              {used_at ? `Last used ${day(used_at)}` : "Never used"}
              {expires_at && ` · expires ${day(expires_at)}`}
            </Caption>
            {id === current ? (
              <span className="team-tag">this browser</span>
            ) : (
              <button
                className="quiet"
                aria-label={`${action} ${name}`}
                onClick={() => revoke.mutate(id)}
              >
                {action}
              </button>
            )}
          </li>
        )}
      </Rows>
      <Problem error={revoke.error} />
    </>
  );
}
