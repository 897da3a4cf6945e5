import { useMutation } from "@tanstack/react-query";
import { GitFork } from "lucide-react";
import { useState } from "react";
import { answer, api } from "../api/client";
import { useSettings, useStrategies } from "../api/strategies";
import { Choice } from "../ui/Choice";
import { Dialog } from "../ui/Dialog";
import { Problem } from "../ui/Problem";
import { Field, Form, type Values } from "./Form";
import { openProject } from "./NewProject";
import { Panel } from "./Panel";
import { useMembers, useTeamChange } from "./team";

export function ProjectPanel({ title }: { title: string }) {
  const [forking, setForking] = useState(false);
  const rename = useTeamChange((value: Values) =>
    answer(api.PUT("/api/title", { body: { title: value("title") } })),
  );
  const fork = (
    <button onClick={() => setForking(true)}>
      <GitFork /> Fork
    </button>
  );
  return (
    <Panel title="Project" about="A new title keeps the address." tools={fork}>
      <Form className="team-form" onSend={(value) => rename.mutate(value)}>
        <Field key={title} label="Title" name="title" defaultValue={title} maxLength={80} />
        <button disabled={rename.isPending}>Rename</button>
      </Form>
      <Problem error={rename.error} />
      {forking && <ForkDialog title={title} onClose={() => setForking(false)} />}
    </Panel>
  );
}

function ForkDialog({ title, onClose }: { title: string; onClose: () => void }) {
  const [labels, setLabels] = useState(true);
  const members = useMembers().data ?? [];
  const strategies = useStrategies().data ?? [];
  const present = useSettings().data?.strategy;
  const fork = useMutation({
    mutationFn: (value: Values) => {
      const chosen = { owner: value("owner") || null, strategy: value("strategy") || null };
      return answer(api.POST("/api/fork", { body: { title: value("title"), labels, ...chosen } }));
    },
    onSuccess: openProject,
  });
  return (
    <Dialog title={`Fork ${title}`} onClose={onClose}>
      <p className="muted">A project of the same images, with labels and models of its own.</p>
      <Form onSend={(value) => fork.mutate(value)}>
        <Field label="Title" name="title" maxLength={80} autoComplete="off" />
        <div className="row">
          <label className="field grow">
            Owned by you, and by
            <select name="owner">
              <option value="">Nobody else</option>
              {members.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
          <label className="field grow">
            Strategy
            <select name="strategy">
              <option value="">As here{present && ` (${present})`}</option>
              {strategies.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
        </div>
        <Choice label="Take the labels along" checked={labels} onChange={setLabels}>
          Validation and test labels always go along.
        </Choice>
        <Problem error={fork.error} />
        <button className="primary" disabled={fork.isPending}>
          Create the fork
        </button>
      </Form>
    </Dialog>
  );
}
