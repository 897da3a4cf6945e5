import { useMutation } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { Undo2 } from "lucide-react";
import { type DragEvent, useState } from "react";
import { rememberCard, useCard } from "../api/cards";
import { answer, api, ofImage } from "../api/client";
import { useMay } from "../api/me";
import { refresh } from "../api/queries";
import { Thumbnail } from "../images/Thumbnail";
import { usePlace } from "../navigation/place";
import { Only } from "../shell/Only";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";

const PITCH = 74;

/** This round's labelled images, latest first. Each can be taken back, by button or by dragging. */
export function RoundImages({ ids }: { ids: number[] }) {
  const { openImage } = usePlace();
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const [dragged, setDragged] = useState<number>();
  const strip = useVirtualizer({
    horizontal: true,
    count: ids.length,
    getScrollElement: () => scroller,
    estimateSize: () => PITCH,
    overscan: 3,
  });
  const undo = useMutation({
    mutationFn: (id: number) =>
      answer(api.DELETE("/api/round/images/{image_id}", { params: ofImage(id) })),
    onSuccess: (card) => {
      rememberCard(card);
      // At once, or labeling that starts right away would pass the image over as done.
      return refresh("map", "suggestions", "round");
    },
  });
  return (
    <>
      <div ref={setScroller} className="round-images">
        <ul aria-label="Labelled in this round" style={{ width: strip.getTotalSize() }}>
          {strip.getVirtualItems().map(({ index, start }) => {
            const id = ids[index]!;
            return (
              <Labelled
                key={id}
                id={id}
                left={start}
                onOpen={() => openImage(id, ids, "done")}
                onUndo={() => undo.isPending || undo.mutate(id)}
                onDrag={setDragged}
              />
            );
          })}
        </ul>
      </div>
      {dragged !== undefined && (
        <div
          className="undo-zone"
          onDragOver={(event) => event.preventDefault()}
          onDrop={(event) => {
            event.preventDefault();
            undo.mutate(dragged);
            setDragged(undefined);
          }}
        >
          <strong className="row floating">
            <Undo2 /> Drop here to undo this label
          </strong>
        </div>
      )}
      <Problem error={undo.error} />
    </>
  );
}

interface Props {
  id: number;
  left: number;
  onOpen: () => void;
  onUndo: () => void;
  onDrag: (id: number | undefined) => void;
}

function Labelled({ id, left, onOpen, onUndo, onDrag }: Props) {
  const name = useCard(id).data?.name ?? "image";
  const reviewer = useMay("reviewer");
  function pickUp(event: DragEvent) {
    event.dataTransfer.setData("application/x-vilod-image", String(id));
    event.dataTransfer.effectAllowed = "move";
    onDrag(id);
  }
  return (
    <li style={{ left }}>
      <button
        draggable={reviewer}
        aria-label={`Open ${name}`}
        title={reviewer ? `${name}. Drag it back to the map to undo its label.` : name}
        onClick={onOpen}
        onDragStart={reviewer ? pickUp : undefined}
        onDragEnd={() => onDrag(undefined)}
      >
        <Thumbnail id={id} />
      </button>
      <Only to="reviewer">
        <IconButton icon={Undo2} label={`Undo the label of ${name}`} onClick={onUndo} />
      </Only>
    </li>
  );
}
