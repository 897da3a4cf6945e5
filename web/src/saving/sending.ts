import { create } from "zustand";

/** How many changes besides the editor's are on their way to the server. */
export const useSending = create(() => 0);

let line: Promise<unknown> = Promise.resolve();

/** Sends a change after those before it, so that quick keys take effect in their order. */
export function sendInTurn<T>(send: () => Promise<T>): Promise<T> {
  useSending.setState((count) => count + 1, true);
  const sent = line.then(send).finally(() => useSending.setState((count) => count - 1, true));
  line = sent.catch(() => {});
  return sent;
}

/** Resolves once all changes so far are answered. */
export const allSent = () => line;

window.addEventListener("beforeunload", (event) => {
  if (useSending.getState()) event.preventDefault();
});
