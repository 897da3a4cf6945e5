import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useStatus } from "../api/status";
import { outbox } from "../saving/saves";
import { allSent } from "../saving/sending";

export interface Page<Item> {
  items: Item[];
  offset: number;
  total: number;
}

interface Source<Item> {
  size: number;
  load: (offset: number, limit: number) => Promise<{ items: Item[]; total: number }>;
  pictureOf: (item: Item) => string;
  /** Called as a page takes the place of the one before. */
  onTurn: (items: Item[]) => void;
}

/** Loads the page on show again. An undo may come from a list that has been left since. */
let reloadShown: (() => void) | undefined;

/**
 * A list, a page at a time. A page holds still while the model changes its mind behind it, so
 * that a key acts on what the person saw.
 */
export function usePages<Item>({ size, load, pictureOf, onTurn }: Source<Item>) {
  const [page, setPage] = useState<Page<Item>>();
  const [ahead, setAhead] = useState<string[]>([]);
  const [error, setError] = useState<Error>();
  const latest = useRef(0);
  const isShown = useRef(false);

  async function turn(offset: number): Promise<void> {
    const request = ++latest.current;
    await Promise.all([allSent(), outbox.answered()]);
    try {
      const { items, total } = await load(offset, 2 * size);
      if (request !== latest.current) return;
      if (!items.length && offset) return await turn(0);
      onTurn(items.slice(0, size));
      setPage({ items: items.slice(0, size), offset, total });
      setAhead(items.slice(size).map(pictureOf));
      setError(undefined);
    } catch (problem) {
      setError(problem as Error);
    }
  }

  const reload = useEffectEvent(() => void turn(page?.offset ?? 0));
  useEffect(() => {
    isShown.current = true;
    reloadShown = () => reload();
    return () => {
      isShown.current = false;
      reloadShown = undefined;
    };
  }, []);
  const { objects, labels } = useStatus().serials;
  const awaited = error || page?.items.length === 0 ? objects + labels : undefined;
  useEffect(() => {
    if (size) reload();
  }, [size]);
  useEffect(() => {
    if (awaited !== undefined) reload();
  }, [awaited]);

  return {
    page,
    error,
    ahead,
    turn,
    /** After an undo: shows an earlier page as it was, or else this one as it is now. */
    restore(earlier?: Page<Item>) {
      if (!earlier || !isShown.current) return reloadShown?.();
      latest.current++;
      setPage(earlier);
    },
  };
}
