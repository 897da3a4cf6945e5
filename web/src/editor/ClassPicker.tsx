import { memo, useEffect, useRef } from "react";
import { useMay } from "../api/me";
import type { LabelClass } from "../api/types";
import { ClassLabel } from "../classes/ClassName";
import { ClassSearch } from "../classes/ClassSearch";
import { useKeys } from "../ui/useKeys";
import { useClassNumbers } from "./useClassNumbers";

interface Props {
  classes: LabelClass[];
  current?: number;
  hasSelection: boolean;
  onPick: (classId: number) => void;
}

export const ClassPicker = memo(function ClassPicker(props: Props) {
  const { classes, current, hasSelection, onPick } = props;
  const mayAdd = useMay("reviewer");
  const search = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLUListElement>(null);
  useClassNumbers(classes, onPick);
  // With a box selected, the stage asks right beside it.
  useKeys(hasSelection ? {} : { c: () => search.current?.focus() });
  useEffect(() => {
    list.current?.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  }, [current]);
  const leave = () => search.current?.blur();
  return (
    <section className="section" aria-label="Classes">
      <h2>Class of the {hasSelection ? "selected" : "next"} box</h2>
      <ClassSearch
        ref={search}
        label={mayAdd ? "Find or add a class (C)" : "Find a class (C)"}
        onPick={(id) => {
          onPick(id);
          leave();
        }}
        onCancel={leave}
      />
      <ul ref={list} className="class-choices">
        {classes.map((choice, index) => (
          <Choice
            key={choice.id}
            choice={choice}
            number={index + 1}
            pressed={choice.id === current}
            onPick={onPick}
          />
        ))}
      </ul>
    </section>
  );
});

type ChoiceProps = Pick<Props, "onPick"> & { choice: LabelClass; number: number; pressed: boolean };

const Choice = memo(function Choice({ choice, number, pressed, onPick }: ChoiceProps) {
  return (
    <li>
      <button className="item" aria-pressed={pressed} onClick={() => onPick(choice.id)}>
        <ClassLabel {...choice} />
        <kbd aria-hidden>{number}</kbd>
      </button>
    </li>
  );
});
