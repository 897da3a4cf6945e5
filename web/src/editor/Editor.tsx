import { useCallback, useState } from "react";
import type { ImageCard, LabelClass } from "../api/types";
import { SentBack } from "../people/SentBack";
import { ActionBar } from "./ActionBar";
import { BoxPanel } from "./BoxPanel";
import { ClassPicker } from "./ClassPicker";
import { selectedBox } from "./editing";
import { EditorBar } from "./EditorBar";
import type { Verdict } from "./labelling";
import { prefer, usePreferences } from "./preferences";
import { PrelabelPanel } from "./PrelabelPanel";
import { Stage } from "./Stage";
import { ToolRail } from "./ToolRail";
import { useBoxKeys } from "./useBoxKeys";
import { useCandidates } from "./useCandidates";
import { useEditing } from "./useEditing";
import type { Queue } from "./useQueue";

interface Props {
  card: ImageCard;
  classes: LabelClass[];
  queue: Queue;
}

export function Editor({ card, classes, queue }: Props) {
  const { opened, editing, dispatch, repredict, finish } = useEditing(card, classes);
  const [visible, setVisible] = useState(false);
  const { tool, classId: chosen } = usePreferences();
  const classId = (classes.find(({ id }) => id === chosen) ?? classes[0])?.id;
  const pen = { tool, classId, candidates: useCandidates(card) };
  useBoxKeys(editing, dispatch, queue.leave);

  const classify = useCallback(
    (id: number) => {
      prefer({ classId: id });
      dispatch({ type: "classify", classId: id });
    },
    [dispatch],
  );

  function decide(verdict: Verdict) {
    finish(verdict);
    queue.advance();
  }

  const hasModel = classes.some(({ threshold }) => threshold !== null);
  return (
    <>
      <EditorBar card={card} queue={queue} editing={editing} dispatch={dispatch} />
      <ToolRail dispatch={dispatch} />
      <Stage
        card={card}
        editing={editing}
        pen={pen}
        dispatch={dispatch}
        onClassify={classify}
        onVisible={() => setVisible(true)}
      />
      <aside className="sidebar" aria-label="Classes and boxes">
        <SentBack card={card} />
        <ClassPicker
          classes={classes}
          current={selectedBox(editing)?.class_id ?? classId}
          hasSelection={editing.selected !== undefined}
          onPick={classify}
        />
        {(hasModel || editing.sieve.hidden) && (
          <PrelabelPanel
            sieve={editing.sieve}
            classes={classes}
            dispatch={dispatch}
            onRepredict={repredict}
          />
        )}
        <BoxPanel imageId={card.id} editing={editing} before={queue.before} dispatch={dispatch} />
      </aside>
      <ActionBar
        card={card}
        opened={opened}
        editing={editing}
        pen={pen}
        visible={visible}
        onDecide={decide}
      />
    </>
  );
}
