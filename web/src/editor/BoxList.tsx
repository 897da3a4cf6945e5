import { Trash2 } from "lucide-react";
import { memo } from "react";
import type { Box } from "../api/types";
import { ClassName } from "../classes/ClassName";
import { isPrelabel } from "../images/prelabels";
import { percent } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import type { Action } from "./reducer";

interface Props {
  boxes: Box[];
  selected?: number;
  dispatch: (action: Action) => void;
}

function remark(box: Box) {
  if (isPrelabel(box)) return `pre-label ${box.score ? percent(box.score) : ""}`;
  return box.ignore ? "ignored" : box.difficult ? "difficult" : "";
}

export const BoxList = memo(function BoxList({ boxes, selected, dispatch }: Props) {
  return (
    <section className="section" aria-label="Boxes">
      <div className="row">
        <h2 className="grow">Boxes</h2>
        <span className="muted">{boxes.length}</span>
      </div>
      <ul>
        {boxes.map((box, index) => (
          <li key={index} className="row box-row">
            <button
              className="item"
              aria-pressed={index === selected}
              onClick={() => dispatch({ type: "select", index })}
            >
              <ClassName id={box.class_id} />
              <span className="muted">{remark(box)}</span>
            </button>
            <IconButton
              icon={Trash2}
              label={`Delete box ${index + 1}`}
              onClick={() => dispatch({ type: "remove", index })}
            />
          </li>
        ))}
      </ul>
    </section>
  );
});
