import { useEffect, useEffectEvent } from "react";

/** "enter", "?", "mod+z", "mod+shift+z". Without Ctrl or ⌘, Shift only chooses the character. */
function nameOf(event: KeyboardEvent) {
  const key = event.key.toLowerCase();
  return event.ctrlKey || event.metaKey ? `mod+${event.shiftKey ? "shift+" : ""}${key}` : key;
}

function isTaken(event: KeyboardEvent) {
  const target = event.target as Element;
  if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open]")) return true;
  return target.matches(event.key === "Enter" ? "input, select, button, a" : "input, select");
}

/** Page-wide shortcuts, which stand back for text fields, dialogs and a focused button's Enter. */
export function useKeys(actions: Record<string, (event: KeyboardEvent) => unknown>) {
  const press = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[nameOf(event)];
    if (!action || isTaken(event)) return;
    event.preventDefault();
    action(event);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => press(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}

/** A held key would run on into things that nobody has seen. */
export const once = (action: () => unknown) => (event: KeyboardEvent) => event.repeat || action();

/** A clicked button would keep the focus, and take the next Enter for itself. */
export function keepKeysWorking(event: React.MouseEvent) {
  const target = event.target as Element;
  if (!target.closest("button") || target.closest("form, dialog")) return;
  event.preventDefault();
  (document.activeElement as HTMLElement | null)?.blur();
}

/** For a link that stays on show: with the focus, it would take the next Enter for itself. */
export const dropFocus = (event: React.MouseEvent) => (event.currentTarget as HTMLElement).blur();
