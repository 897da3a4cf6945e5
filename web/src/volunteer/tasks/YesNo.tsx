import { Check, X } from "lucide-react";
import { useKeys } from "../../ui/useKeys";
import { Picture, placed } from "./Picture";
import type { Asking } from "./types";

export function YesNo({ question, picture, ready, onAnswer }: Asking) {
  const box = question.box!;
  const name = question.classes.find(({ id }) => id === box.class_id)?.name;
  const say = (yes: boolean) => ready && onAnswer({ yes });
  useKeys({ y: () => say(true), n: () => say(false) });
  return (
    <>
      <hgroup>
        <h2>
          Does the box fit one <em>{name}</em>?
        </h2>
        <p className="muted">Not something else, a part of one, or several.</p>
      </hgroup>
      <Picture src={picture} image={question} focus={box}>
        {(view) => <div className="task-box spotlight" style={placed(view, box)} />}
      </Picture>
      <div className="row answers">
        <button className="grow no" disabled={!ready} onClick={() => say(false)}>
          <X /> No
        </button>
        <button className="grow yes" disabled={!ready} onClick={() => say(true)}>
          <Check /> Yes
        </button>
      </div>
    </>
  );
}
