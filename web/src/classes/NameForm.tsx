import { Plus } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { cleanName, useAddClass } from "./useAddClass";

export function NameForm({ label }: { label: string }) {
  const [text, setText] = useState("");
  const name = cleanName(text);
  const { add, error } = useAddClass();
  return (
    <form
      className="stack tight"
      onSubmit={(event) => {
        event.preventDefault();
        if (name) add(name, () => setText((typed) => (typed === text ? "" : typed)));
      }}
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
    </form>
  );
}
