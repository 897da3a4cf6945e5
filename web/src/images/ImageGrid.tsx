import { useVirtualizer } from "@tanstack/react-virtual";
import { useState } from "react";
import { useCard } from "../api/cards";
import { recall, remember } from "../navigation/memory";
import { useSize } from "../ui/useSize";
import { Thumbnail } from "./Thumbnail";

const TILE_WIDTH = 170;
const PICTURE_HEIGHT = 128;

interface Actions {
  onOpen: (id: number) => void;
  onPoint: (id: number | undefined) => void;
}

interface Props extends Actions {
  ids: number[];
  reasons?: Map<number, string>;
  /** The name under which the scroll position outlasts the component. */
  memory: string;
}

export function ImageGrid({ ids, reasons, memory, ...actions }: Props) {
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const columns = Math.max(1, Math.floor(useSize(scroller).width / TILE_WIDTH));
  const height = PICTURE_HEIGHT + (reasons ? 72 : 38);
  const rows = useVirtualizer({
    count: Math.ceil(ids.length / columns),
    getScrollElement: () => scroller,
    estimateSize: () => height,
    initialOffset: () => recall(memory, 0),
    overscan: 2,
  });
  return (
    <div
      ref={setScroller}
      className="image-grid"
      onScroll={(event) => remember(memory, event.currentTarget.scrollTop)}
    >
      <div style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            className="tiles"
            style={{
              top: start,
              height,
              gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
            }}
          >
            {ids.slice(index * columns, (index + 1) * columns).map((id) => (
              <Tile key={id} id={id} reason={reasons?.get(id)} {...actions} />
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}

function Tile({ id, reason, onOpen, onPoint }: Actions & { id: number; reason?: string }) {
  const name = useCard(id).data?.name;
  return (
    <button
      className="tile"
      style={{ gridTemplateRows: `${PICTURE_HEIGHT}px auto auto` }}
      title={reason}
      onClick={() => onOpen(id)}
      onPointerEnter={() => onPoint(id)}
      onPointerLeave={() => onPoint(undefined)}
    >
      <Thumbnail id={id} />
      <span className="clip">{name ?? "Loading…"}</span>
      {reason && <span className="reason muted">{reason}</span>}
    </button>
  );
}
