import { useVirtualizer } from "@tanstack/react-virtual";
import { Trash2 } from "lucide-react";
import { memo, useEffect, useRef } from "react";
import type { Box } from "../api/types";
import { ClassName } from "../classes/ClassName";
import { isPrelabel } from "../images/prelabels";
import { percent } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import type { Editing } from "./editing";
import type { Dispatch } from "./reducer";

const ROW = 30;

type Props = Pick<Editing, "boxes" | "shown" | "selected"> & { dispatch: Dispatch };

function remark(box: Box) {
  if (isPrelabel(box)) return `pre-label ${box.score ? percent(box.score) : ""}`;
  return box.ignore ? "ignored" : box.difficult ? "difficult" : "";
}

export const BoxList = memo(function BoxList({ boxes, shown, selected, dispatch }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: shown.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW,
  });
  const place = shown.indexOf(selected ?? -1);
  useEffect(() => {
    if (place >= 0) rows.scrollToIndex(place);
  }, [rows, place]);
  return (
    <div ref={scroller} className="box-list">
      <ul style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map((row) => {
          const index = shown[row.index]!;
          const box = boxes[index]!;
          return (
            <li key={row.index} className="row" style={{ top: row.start, height: ROW }}>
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
                label={`Delete box ${row.index + 1}`}
                onClick={() => dispatch({ type: "remove", index })}
              />
            </li>
          );
        })}
      </ul>
    </div>
  );
});
