import { answer, api } from "../api/client";
import { ForkButton } from "../people/Fork";
import { Field } from "../ui/Field";
import { Form, type Values } from "../ui/Form";
import { Problem } from "../ui/Problem";
import { Panel } from "./Panel";
import { useTeamChange } from "./team";

export function ProjectPanel({ title }: { title: string }) {
  const rename = useTeamChange((value: Values) =>
    answer(api.PUT("/api/title", { body: { title: value("title") } })),
  );
  return (
    <Panel title="Project" about="A new title keeps the address." tools={<ForkButton />}>
      <Form className="team-form" onSend={(value) => rename.mutate(value)}>
        <Field key={title} label="Title" name="title" defaultValue={title} maxLength={80} />
        <button disabled={rename.isPending}>Rename</button>
      </Form>
      <Problem error={rename.error} />
    </Panel>
  );
}
