import { Plus } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { answer, api } from "../api/client";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { useClassChange } from "./useClassChange";

type Props = ComponentProps<"input"> & { label: string; onNamed?: (classId: number) => void };

/** Turns a name into a class. A name that is in use gives the class that has it. */
export function NameForm({ label, onNamed, ...field }: Props) {
  const [text, setText] = useState("");
  const name = text.normalize("NFC").trim();
  const add = useClassChange(() => answer(api.POST("/api/classes", { body: { name } })));
  return (
    <form
      className="stack tight"
      onSubmit={(event) => {
        event.preventDefault();
        if (!name) return;
        add.mutate(undefined, {
          onSuccess(classes) {
            setText((typed) => (typed === text ? "" : typed));
            onNamed?.((classes.find((known) => known.name === name) ?? classes.at(-1)!).id);
          },
        });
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
          {...field}
        />
        <IconButton type="submit" icon={Plus} label="Add class" disabled={!name} />
      </div>
      <Problem error={add.error} />
    </form>
  );
}
