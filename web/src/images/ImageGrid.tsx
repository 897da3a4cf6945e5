import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useState } from "react";
import { recall, remember } from "../navigation/memory";
import { useSize } from "../ui/useSize";
import { PICTURE_HEIGHT } from "./Tile";

const TILE_WIDTH = 170;

interface Props {
  ids: number[];
  /** The images that need room for two lines under their name. */
  captioned: ReadonlyMap<number, unknown>;
  /** The name under which the scroll position outlasts the component. */
  memory: string;
  children: (id: number) => ReactNode;
}

/** Only the rows in view exist. */
export function ImageGrid({ ids, captioned, memory, children: tile }: Props) {
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const columns = Math.max(1, Math.floor(useSize(scroller).width / TILE_WIDTH));
  const row = (index: number) => ids.slice(index * columns, (index + 1) * columns);
  const rows = useVirtualizer({
    count: Math.ceil(ids.length / columns),
    getScrollElement: () => scroller,
    estimateSize: (index) =>
      PICTURE_HEIGHT + (row(index).some((id) => captioned.has(id)) ? 72 : 38),
    initialOffset: () => recall(memory, 0),
    overscan: 2,
  });
  useEffect(() => rows.measure(), [rows, ids, columns, captioned]);
  return (
    <div
      ref={setScroller}
      className="image-grid"
      onScroll={(event) => remember(memory, event.currentTarget.scrollTop)}
    >
      <div style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start, size }) => (
          <div
            key={index}
            className="tiles"
            style={{
              top: start,
              height: size,
              gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
            }}
          >
            {row(index).map(tile)}
          </div>
        ))}
      </div>
    </div>
  );
}
