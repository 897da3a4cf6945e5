import { type PointerEvent, useRef, useState } from "react";
import { useKeys } from "../ui/useKeys";
import { at, between, extended, swept, toggled } from "./selection";

/** The pointer and the keys that choose among a page's tiles. */
export function useSelection(count: number, columns: number) {
  const [selection, select] = useState(at(0));
  const dragged = useRef<number>(undefined);

  const move = (step: number) => (event: KeyboardEvent) =>
    select((now) => {
      const to = now.cursor + step;
      if (to < 0 || to >= count) return now;
      return event.shiftKey ? extended(now, to) : at(to, now.chosen);
    });
  useKeys({
    ...(count > 0 && {
      arrowleft: move(-1),
      arrowright: move(1),
      arrowup: move(-columns),
      arrowdown: move(columns),
      s: () => select((now) => toggled(now, now.cursor)),
      "mod+a": () => select(({ cursor }) => at(cursor, new Set(between(0, count - 1)))),
      escape: () => select(({ cursor }) => at(cursor)),
    }),
  });

  const pointerOn = (index: number) => ({
    onPointerDown({ button, shiftKey }: PointerEvent) {
      if (button !== 0) return;
      dragged.current = shiftKey ? undefined : index;
      select((now) => (shiftKey ? extended(now, index) : toggled(now, index)));
    },
    onPointerEnter({ buttons }: PointerEvent) {
      if (buttons !== 1) dragged.current = undefined;
      if (dragged.current !== undefined) select((now) => swept(now, index, columns, count));
    },
  });
  return { selection, select, pointerOn };
}
