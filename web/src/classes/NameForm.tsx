import { Plus } from "lucide-react";
import { useState } from "react";
import { Form } from "../ui/Form";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { cleanName } from "./matching";
import { useAddClass } from "./useAddClass";

export function NameForm({ label }: { label: string }) {
  const [text, setText] = useState("");
  const name = cleanName(text);
  const { add, error } = useAddClass();
  return (
    <Form
      className="stack tight"
      onSend={() => name && add(name, () => setText((typed) => (typed === text ? "" : typed)))}
    >
      <div className="row">
        <input
          className="grow"
          aria-label={label}
          placeholder={label}
          autoComplete="off"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <IconButton type="submit" icon={Plus} label="Add class" disabled={!name} />
      </div>
      <Problem error={error} />
    </Form>
  );
}
