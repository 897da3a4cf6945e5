import { Hand, Trash2, Undo2 } from "lucide-react";
import { useState } from "react";
import { PALETTE } from "../../classes/palette";
import { under } from "../../editor/geometry";
import { count } from "../../ui/format";
import { IconButton } from "../../ui/IconButton";
import { useKeys } from "../../ui/useKeys";
import { stroked } from "./marking";
import { Names } from "./Names";
import { Picture, placed, type Stroke } from "./Picture";
import type { Asking, Mark } from "./types";

const colourOf = (classId: number) => PALETTE[(classId - 1) % PALETTE.length];

export function MarkObjects(asking: Asking) {
  const { question, picture, ready, draft, hints = [], onDraft, onAnswer } = asking;
  const { classes } = question;
  const [history, setHistory] = useState<Mark[][]>([draft?.boxes ?? []]);
  const [selected, select] = useState<number>();
  const [pen, setPen] = useState(classes[0]!.id);
  const [stroke, setStroke] = useState<Stroke>();
  const [panning, setPanning] = useState(false);
  const boxes = history.at(-1)!;
  const chosen = selected === undefined ? undefined : boxes[selected];
  const after = (made: Stroke) => stroked(boxes, selected, made, pen, question);

  function record(steps: Mark[][]) {
    const latest = steps.at(-1)!;
    setHistory(steps);
    if (latest.length !== boxes.length) select(undefined);
    onDraft?.({ boxes: latest });
  }
  const commit = (next: Mark[]) => next !== boxes && record([...history, next]);
  const undo = () => history.length > 1 && record(history.slice(0, -1));
  const remove = () => chosen && commit(boxes.filter((box) => box !== chosen));
  useKeys({ "mod+z": undo, delete: remove, backspace: remove });

  function tap({ to, reach }: Stroke) {
    // Tapping again walks through the boxes that overlap here, and then lets go.
    const hits = under(boxes, to, reach / 2);
    select(hits[hits.indexOf(selected ?? -1) + 1]);
  }

  function pick(classId: number) {
    setPen(classId);
    if (chosen) commit(boxes.with(selected!, { ...chosen, class_id: classId }));
  }

  const hand = (
    <IconButton
      icon={Hand}
      label="Move the picture"
      aria-pressed={panning}
      onClick={() => setPanning(!panning)}
    />
  );
  return (
    <>
      <hgroup>
        <h2>
          Draw a box around each {classes.length > 1 ? "of these" : <Names classes={classes} />}
        </h2>
        <p className="muted">Drag from corner to corner. Tap a box to change it.</p>
      </hgroup>
      {classes.length > 1 && (
        <fieldset className="row pens" aria-label="Class">
          {classes.map(({ id, name }) => (
            <button
              key={id}
              aria-pressed={id === (chosen?.class_id ?? pen)}
              onClick={() => pick(id)}
            >
              <span className="swatch" style={{ background: colourOf(id) }} /> {name}
            </button>
          ))}
        </fieldset>
      )}
      <Picture
        src={picture}
        image={question}
        tools={hand}
        onTap={tap}
        drawing={panning ? undefined : { move: setStroke, end: (made) => commit(after(made)) }}
      >
        {(view) => (
          <>
            {hints.map((box, index) => (
              <div key={index} className="task-hint" style={placed(view, box)} />
            ))}
            {(stroke ? after(stroke) : boxes).map((box, index) => (
              <div
                key={index}
                className={index === selected ? "task-box selected" : "task-box"}
                style={{ ...placed(view, box), color: colourOf(box.class_id) }}
              >
                {classes.length > 1 && (
                  <span className="clip">
                    {classes.find(({ id }) => id === box.class_id)?.name}
                  </span>
                )}
              </div>
            ))}
          </>
        )}
      </Picture>
      <div className="row answers">
        <IconButton icon={Undo2} label="Undo" disabled={history.length < 2} onClick={undo} />
        <IconButton icon={Trash2} label="Remove the box" disabled={!chosen} onClick={remove} />
        <button
          className={boxes.length ? "primary grow" : "grow"}
          disabled={!ready}
          onClick={() => onAnswer({ boxes })}
        >
          {boxes.length ? `Send ${count(boxes.length, "box", "boxes")}` : "There are none"}
        </button>
      </div>
    </>
  );
}
