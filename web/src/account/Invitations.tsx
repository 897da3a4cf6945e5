import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas } from "../api/types";
import { Field } from "../ui/Field";
import { Form, type Values } from "../ui/Form";
import { Problem } from "../ui/Problem";
import { ShownOnce } from "../ui/ShownOnce";
import { Caption, Panel, Rows } from "./Panel";
import { day, useTeamChange, useTeamQuery } from "./team";

interface Props {
  about: string;
  list: () => Promise<Schemas["Invitation"][]>;
  send: (value: Values) => Promise<Schemas["InvitationLink"]>;
  withdraw: (params: { path: { invitation_id: number } }) => Promise<unknown>;
  /** The field that says what a new one gives. */
  children: ReactNode;
}

/** A project's, or the whole server's. */
export function Invitations({ about, list, send, withdraw, children }: Props) {
  const open = useTeamQuery("invitations", list);
  const invite = useTeamChange(send);
  const end = useTeamChange((invitation_id: number) => withdraw({ path: { invitation_id } }));
  return (
    <Panel title="Invitations" about={about}>
      <Form className="team-form" onSend={(value) => invite.mutate(value)}>
        <Field label="For whom (a note to yourself)" name="note" required={false} maxLength={80} />
        {children}
        <button className="primary" disabled={invite.isPending}>
          <Link2 /> Create link
        </button>
      </Form>
      <Problem error={invite.error ?? end.error} />
      {invite.data && (
        <ShownOnce label="Invitation link" secret={invite.data.link}>
          Send this link. It works for one person, until {day(invite.data.expires_at)}.
        </ShownOnce>
      )}
      <Rows of={open} none="No link is waiting to be used.">
        {({ id, note, offer, sender, expires_at }) => (
          <li key={id}>
            <Link2 />
            <Caption name={note || offer}>
              {[note && offer, sender && `from ${sender}`, `until ${day(expires_at)}`]
                .filter(Boolean)
                .join(" · ")}
            </Caption>
            <button className="quiet" onClick={() => end.mutate(id, { onSuccess: invite.reset })}>
              Withdraw
            </button>
          </li>
        )}
      </Rows>
    </Panel>
  );
}
