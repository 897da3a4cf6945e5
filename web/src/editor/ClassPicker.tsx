import type { LabelClass } from "../api/types";
import { ClassName } from "../classes/ClassName";
import { NameForm } from "../classes/NameForm";
import { useKeys } from "../ui/useKeys";

const NUMBERED = 9;

interface Props {
  classes: LabelClass[];
  current?: number;
  hasSelection: boolean;
  onPick: (classId: number) => void;
  onAdd: (classId: number) => void;
}

export function ClassPicker({ classes, current, hasSelection, onPick, onAdd }: Props) {
  useKeys(
    Object.fromEntries(
      classes.slice(0, NUMBERED).map(({ id }, index) => [index + 1, () => onPick(id)]),
    ),
  );
  return (
    <section className="section" aria-label="Classes">
      <h2>Class of the {hasSelection ? "selected" : "next"} box</h2>
      <ul className="class-choices">
        {classes.map(({ id }, index) => (
          <li key={id}>
            <button className="item" aria-pressed={id === current} onClick={() => onPick(id)}>
              <ClassName id={id} />
              {index < NUMBERED && <kbd aria-hidden>{index + 1}</kbd>}
            </button>
          </li>
        ))}
      </ul>
      <NameForm
        label="New class"
        onNamed={(id) => {
          onAdd(id);
          (document.activeElement as HTMLElement | null)?.blur();
        }}
      />
    </section>
  );
}
