import { useMemo, useRef, useState } from "react";
import type { Images } from "../api/atlas";

interface Ticks {
  ids: ReadonlySet<number>;
  /** The list in which “Tick all” made them. They reach beyond the page in no other. */
  allOf?: string;
}

const NONE: Ticks = { ids: new Set() };

/** The ticks on `ids`, which are the page on show of a list of `total` `images`. */
export function useTicks(ids: number[], images: Images, total: number) {
  const [ticks, setTicks] = useState(NONE);
  const anchor = useRef(-1);
  const list = JSON.stringify(images);

  function tick(id: number, range: boolean) {
    const here = ids.indexOf(id);
    const from = range && ids.includes(anchor.current) ? ids.indexOf(anchor.current) : here;
    const span = new Set(ids.slice(Math.min(from, here), Math.max(from, here) + 1));
    anchor.current = id;
    setTicks({ ids: ticks.ids.has(id) ? ticks.ids.difference(span) : ticks.ids.union(span) });
  }

  return {
    ticked: useMemo(() => ids.filter((id) => ticks.ids.has(id)), [ids, ticks]),
    isTicked: (id: number) => ticks.ids.has(id),
    /** The other pages are ticked too. */
    beyond: ticks.allOf === list && total > ids.length,
    tick,
    tickAll: () => setTicks({ ids: new Set(ids), allOf: total > ids.length ? list : undefined }),
    untick: () => setTicks(NONE),
  };
}
