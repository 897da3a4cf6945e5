import { useMutation } from "@tanstack/react-query";
import {
  ArrowLeft,
  ChevronLeft,
  ChevronRight,
  History,
  Keyboard,
  Redo2,
  Undo2,
} from "lucide-react";
import { useState } from "react";
import { rememberCard } from "../api/cards";
import { answer, api, ofImage } from "../api/client";
import type { ImageCard } from "../api/types";
import { Provenance } from "../images/Provenance";
import { LISTS } from "../navigation/place";
import { ImageHistory } from "../people/ImageHistory";
import { outbox, useUnsaved } from "../saving/saves";
import { number } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { StateMark } from "../ui/StateMark";
import { useKeys } from "../ui/useKeys";
import { KeysDialog } from "./KeysDialog";
import { type Editing, isUntouched } from "./editing";
import type { Dispatch } from "./reducer";
import type { Queue } from "./useQueue";

interface Props {
  card: ImageCard;
  queue: Queue;
  editing: Editing;
  dispatch: Dispatch;
}

export function EditorBar({ card, queue, editing, dispatch }: Props) {
  const [showKeys, setShowKeys] = useState(false);
  const unsaved = useUnsaved()[card.id];
  const revert = useMutation({
    mutationFn: () => answer(api.POST("/api/images/{image_id}/undo", { params: ofImage(card.id) })),
    onSuccess: rememberCard,
  });
  const undo = () => dispatch({ type: "undo" });
  const redo = () => dispatch({ type: "redo" });
  const previous = () => queue.previous?.();
  const next = () => queue.next?.();
  useKeys({
    "mod+z": undo,
    "mod+shift+z": redo,
    "mod+y": redo,
    // With a box selected, the arrows nudge it.
    ...(editing.selected === undefined && { arrowleft: previous, arrowright: next }),
    d: previous,
    f: next,
    "?": () => setShowKeys(true),
    f1: () => setShowKeys(true),
    // A habit from other tools, which would open the browser's dialog to save the page.
    "mod+s": () => outbox.flush(),
  });
  return (
    <div className="editor-bar row">
      <button className="quiet" onClick={queue.leave}>
        <ArrowLeft /> {queue.leadsTo}
      </button>
      <IconButton
        icon={ChevronLeft}
        label="Previous image (D)"
        disabled={!queue.previous}
        onClick={previous}
      />
      <span className="muted position">
        {LISTS[queue.list]}: {number(queue.position)} of {number(queue.total)}
      </span>
      <IconButton
        icon={ChevronRight}
        label="Next image (F)"
        disabled={!queue.next}
        onClick={next}
      />
      <h2 className="clip" title={card.path}>
        {card.name}
      </h2>
      <Provenance card={card} />
      <StateMark card={card} />
      <span className="grow" />
      <Problem error={revert.error} />
      {card.revision > 0 && isUntouched(editing) && !unsaved && (
        <IconButton
          icon={History}
          label="Take back the last saved change"
          disabled={revert.isPending}
          onClick={() => revert.mutate()}
        />
      )}
      <IconButton
        icon={Undo2}
        label="Undo (Ctrl+Z)"
        disabled={!editing.past.length}
        onClick={undo}
      />
      <IconButton
        icon={Redo2}
        label="Redo (Ctrl+Shift+Z)"
        disabled={!editing.future.length}
        onClick={redo}
      />
      <ImageHistory id={card.id} />
      <IconButton icon={Keyboard} label="Keys (?)" onClick={() => setShowKeys(true)} />
      {showKeys && <KeysDialog onClose={() => setShowKeys(false)} />}
    </div>
  );
}
