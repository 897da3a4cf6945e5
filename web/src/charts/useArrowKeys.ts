import { type KeyboardEvent, useLayoutEffect, useRef } from "react";

const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-8, 0],
  PageDown: [8, 0],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

const buttonsIn = (element: Element) => [...element.querySelectorAll("button")];
const nearest = <T>(items: T[], index: number) =>
  items[Math.max(0, Math.min(items.length - 1, index))]!;

/** Makes a list or table of buttons one tab stop, within which the arrow keys move. */
export function useArrowKeys<T extends HTMLElement>() {
  const ref = useRef<T>(null);
  const stop = useRef<Element>(null);

  function leaveOneStop() {
    const buttons = ref.current ? buttonsIn(ref.current) : [];
    const kept = buttons.find((button) => button === stop.current) ?? buttons[0];
    for (const button of buttons) button.tabIndex = button === kept ? 0 : -1;
  }
  useLayoutEffect(leaveOneStop);

  function onKeyDown(event: KeyboardEvent) {
    const move = MOVES[event.key];
    const from = event.target as HTMLButtonElement;
    const rows = [...event.currentTarget.children].map(buttonsIn).filter((row) => row.length);
    const row = rows.findIndex((buttons) => buttons.includes(from));
    if (!move || row < 0) return;
    event.preventDefault();
    event.stopPropagation();
    const to = nearest(nearest(rows, row + move[0]), rows[row]!.indexOf(from) + move[1]);
    stop.current = to;
    leaveOneStop();
    to.focus();
  }
  return { ref, onKeyDown };
}
