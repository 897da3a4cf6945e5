import { useQuery } from "@tanstack/react-query";
import { CopyPlus, Eraser, ScanSearch } from "lucide-react";
import { cardQuery } from "../api/cards";
import { useMay } from "../api/me";
import { isPrelabel } from "../images/prelabels";
import { useFindMore } from "../review/useFindMore";
import { withUnsaved } from "../saving/saves";
import { Only } from "../shell/Only";
import { number } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { useKeys } from "../ui/useKeys";
import { BoxList } from "./BoxList";
import { type Editing, selectedBox } from "./editing";
import { rescaled } from "./geometry";
import type { Dispatch } from "./reducer";
import { repeats } from "./sieve";

interface Props {
  imageId: number;
  editing: Editing;
  /** The id of the image to copy from. */
  before?: number;
  dispatch: Dispatch;
}

export function BoxPanel({ imageId, editing, before, dispatch }: Props) {
  const { image, boxes, shown, selected } = editing;
  const previous = useQuery({ ...cardQuery(before ?? 0), enabled: before !== undefined }).data;
  const offered = previous ? withUnsaved(previous).boxes.filter((box) => !isPrelabel(box)) : [];

  function copy() {
    const own = boxes.filter((box) => !isPrelabel(box));
    const copies = offered.map((box) => ({ ...box, ...rescaled(box, previous!, image) }));
    dispatch({ type: "paste", boxes: copies.filter((a) => !own.some((b) => repeats(a, b))) });
  }

  const clear = () => dispatch({ type: "clear" });
  const example = selectedBox(editing);
  const reviewer = useMay("reviewer");
  const finding = useFindMore();
  const findMore = () => reviewer && example && finding.mutate({ ...example, image_id: imageId });
  useKeys({ m: findMore, p: copy, "mod+backspace": clear, "mod+delete": clear });
  return (
    <section className="section box-panel" aria-label="Boxes">
      <div className="row heading">
        <h2 className="grow">
          Boxes <span className="muted">{number(shown.length)}</span>
        </h2>
        <Only to="reviewer">
          <IconButton
            icon={ScanSearch}
            label="Find more like the selected box (M)"
            disabled={!example}
            onClick={findMore}
          />
        </Only>
        <IconButton
          icon={CopyPlus}
          label="Copy from the previous image (P)"
          disabled={!offered.length}
          onClick={copy}
        />
        <IconButton
          icon={Eraser}
          label="Clear boxes (Ctrl+Backspace)"
          disabled={!shown.length}
          onClick={clear}
        />
      </div>
      <Problem error={finding.error} />
      {!shown.length && <p className="muted">No boxes yet.</p>}
      <BoxList boxes={boxes} shown={shown} selected={selected} dispatch={dispatch} />
    </section>
  );
}
