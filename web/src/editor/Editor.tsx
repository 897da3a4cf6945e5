import { useState } from "react";
import { create } from "zustand";
import type { ImageCard, LabelClass } from "../api/types";
import { recall, remember } from "../navigation/memory";
import { useKeys } from "../ui/useKeys";
import { ActionBar } from "./ActionBar";
import { BoxList } from "./BoxList";
import { ClassPicker } from "./ClassPicker";
import { EditorBar } from "./EditorBar";
import type { Verdict } from "./labelling";
import { selectedBox } from "./reducer";
import { Stage } from "./Stage";
import { useEditing } from "./useEditing";
import type { Queue } from "./useQueue";

/** The class of the next box. It carries over from image to image. */
const useChosenClass = create(() => ({ id: recall("class", 0) }));
useChosenClass.subscribe(({ id }) => remember("class", id));

interface Props {
  card: ImageCard;
  classes: LabelClass[];
  queue: Queue;
}

export function Editor({ card, classes, queue }: Props) {
  const { opened, editing, dispatch, finish } = useEditing(card, classes);
  const { boxes, selected, drag, unnamed } = editing;
  const [visible, setVisible] = useState(false);
  const chosen = useChosenClass().id;
  const classId = (classes.find(({ id }) => id === chosen) ?? classes[0])?.id;

  function classify(id: number) {
    useChosenClass.setState({ id });
    dispatch({ type: "classify", classId: id });
  }

  function decide(verdict: Verdict) {
    finish(verdict);
    queue.advance();
  }

  function selectNeighbour(step: number) {
    const from = selected ?? (step > 0 ? -1 : 0);
    dispatch({ type: "select", index: (from + step + boxes.length) % boxes.length });
  }

  const remove = () => dispatch({ type: "remove", index: selected });
  useKeys({
    delete: remove,
    backspace: remove,
    "[": () => selectNeighbour(-1),
    "]": () => selectNeighbour(1),
    escape: () =>
      drag || unnamed || selected !== undefined ? dispatch({ type: "cancel" }) : queue.leave(),
  });

  return (
    <>
      <EditorBar card={card} queue={queue} editing={editing} dispatch={dispatch} />
      <Stage
        card={card}
        editing={editing}
        classId={classId}
        dispatch={dispatch}
        onClassify={classify}
        onVisible={() => setVisible(true)}
      />
      <aside className="sidebar" aria-label="Classes and boxes">
        <ClassPicker
          classes={classes}
          current={selectedBox(editing)?.class_id ?? classId}
          hasSelection={selected !== undefined}
          onPick={classify}
          onAdd={(id) => useChosenClass.setState({ id })}
        />
        <BoxList boxes={boxes} selected={selected} dispatch={dispatch} />
      </aside>
      <ActionBar
        card={card}
        opened={opened}
        editing={editing}
        visible={visible}
        onDecide={decide}
      />
    </>
  );
}
