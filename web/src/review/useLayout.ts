import { useState } from "react";
import { useSize } from "../ui/useSize";

const MOST = 240;

/** As many tiles as fit without scrolling. `shape` gives a tile's height for its width. */
export function useLayout(width: number, shape: (width: number) => number) {
  const [element, setElement] = useState<HTMLElement | null>(null);
  const room = useSize(element);
  const columns = Math.max(1, Math.floor(room.width / width));
  const rows = Math.max(1, Math.floor(room.height / shape(width)));
  const shownRows = Math.max(1, Math.min(rows, Math.floor(MOST / columns)));
  return {
    attach: setElement,
    columns,
    size: room.width ? columns * shownRows : 0,
    style: {
      gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
      gridTemplateRows: `repeat(${shownRows}, minmax(0, 1fr))`,
    },
    /** Nobody can have judged a picture that is not there yet. */
    isVisible: () => [...(element?.querySelectorAll("img") ?? [])].every((one) => one.complete),
  };
}
