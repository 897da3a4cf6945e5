import { useMutation } from "@tanstack/react-query";
import { GitFork } from "lucide-react";
import { useState } from "react";
import { openProject } from "../account/NewProject";
import { useMembers } from "../account/team";
import { answer, api } from "../api/client";
import { useMe } from "../api/me";
import { useSettings, useStrategies } from "../api/strategies";
import { Card } from "../ui/Card";
import { Choice } from "../ui/Choice";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Form, type Values } from "../ui/Form";
import { Problem } from "../ui/Problem";

const About = () => (
  <p className="muted">
    A fork is a second project of the same images, with its own labels, strategy and models. No
    image is copied or indexed again.
  </p>
);

export const ForkCard = () => (
  <Card title="Fork" tools={<ForkButton />} wide>
    <About />
  </Card>
);

export function ForkButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button onClick={() => setOpen(true)}>
        <GitFork /> Fork
      </button>
      {open && (
        <Dialog title="Fork this project" onClose={() => setOpen(false)}>
          <About />
          <ForkForm />
        </Dialog>
      )}
    </>
  );
}

function ForkForm() {
  const { team } = useMe();
  const [labels, setLabels] = useState(true);
  const strategies = useStrategies().data ?? [];
  const present = useSettings().data?.strategy;
  const fork = useMutation({
    async mutationFn(value: Values) {
      const [title, both] = [
        value("title").trim(),
        { strategy: value("strategy") || null, labels },
      ];
      if (!team) return answer(api.POST("/api/forks", { body: { ...both, name: title } }));
      const body = { ...both, title, owner: value("owner") || null };
      openProject(await answer(api.POST("/api/fork", { body })));
      return null;
    },
  });
  if (fork.data) {
    return (
      <output className="report">
        The fork is ready. To open it, run <code>{`vilod up --project "${fork.data}"`}</code>
      </output>
    );
  }
  return (
    <Form onSend={(value) => fork.mutate(value)}>
      <Field label="Title" name="title" maxLength={60} autoComplete="off" />
      <div className="row">
        {team && <Owner />}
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
  );
}

function Owner() {
  const me = useMe();
  const members = (useMembers().data ?? []).filter(({ name }) => name !== me.name);
  return (
    <label className="field grow">
      Owned by you, and by
      <select name="owner">
        <option value="">Nobody else</option>
        {members.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}
