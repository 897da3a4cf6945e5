/* oxlint-disable jsx-a11y/prefer-tag-over-role -- No element gives a ranked list under a field. */
import { Plus } from "lucide-react";
import { type ComponentProps, type KeyboardEvent, useId, useState } from "react";
import { useMay } from "../api/me";
import { useClasses } from "../api/queries";
import type { LabelClass } from "../api/types";
import { Problem } from "../ui/Problem";
import { ClassLabel } from "./ClassName";
import { cleanName, matching } from "./matching";
import { useAddClass } from "./useAddClass";
import "./classes.css";

const MAX_MATCHES = 6;

type Props = Pick<ComponentProps<"input">, "ref" | "autoFocus"> & {
  label: string;
  onPick: (classId: number) => void;
  onCancel: () => void;
};

/** Finds a class as its name is typed. The last choice makes a new one of what was typed. */
export function ClassSearch({ label, onPick, onCancel, ...field }: Props) {
  const list = useId();
  const mayAdd = useMay("reviewer");
  const classes = useClasses();
  const { add, error } = useAddClass();
  const [{ text, active }, setSearch] = useState({ text: "", active: 0 });
  const type = (typed: string) => setSearch({ text: typed, active: 0 });
  const name = cleanName(text);
  const choices: (LabelClass | "new")[] = name ? matching(classes, name).slice(0, MAX_MATCHES) : [];
  if (mayAdd && name && !classes.some((known) => known.name === name)) choices.push("new");

  function choose(choice: LabelClass | "new") {
    const picked = (id: number) => {
      type("");
      onPick(id);
    };
    if (choice === "new") add(name, picked);
    else picked(choice.id);
  }

  function press(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: choices.length - 1 }[event.key];
    if (step !== undefined && name) setSearch({ text, active: (active + step) % choices.length });
    else if (event.key === "Enter" && choices[active]) choose(choices[active]);
    else if (event.key === "Escape") onCancel();
    else return;
    event.preventDefault();
  }

  return (
    <div className="class-search stack tight">
      <input
        role="combobox"
        aria-label={label}
        aria-autocomplete="list"
        aria-expanded={choices.length > 0}
        aria-controls={list}
        aria-activedescendant={choices[active] && `${list}${active}`}
        placeholder={label}
        autoComplete="off"
        spellCheck={false}
        value={text}
        onChange={(event) => type(event.target.value)}
        onBlur={() => type("")}
        onKeyDown={press}
        {...field}
      />
      <div id={list} role="listbox" aria-label="Matching classes" hidden={!choices.length}>
        {choices.map((choice, index) => (
          <div
            key={choice === "new" ? choice : choice.id}
            id={`${list}${index}`}
            className="row"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onMouseDown={(event) => {
              event.preventDefault();
              choose(choice);
            }}
          >
            {choice === "new" ? (
              <>
                <Plus /> <span className="clip">New class “{name}”</span>
              </>
            ) : (
              <>
                <ClassLabel {...choice} />
                <kbd aria-hidden>{classes.indexOf(choice) + 1}</kbd>
              </>
            )}
          </div>
        ))}
      </div>
      {name && !choices.length && (
        <p className="muted">No class has that name. A reviewer can add it.</p>
      )}
      <Problem error={error} />
    </div>
  );
}
