import { useEffect, useEffectEvent, useRef } from "react";
import type { LabelClass } from "../api/types";
import { useKeys } from "../ui/useKeys";

const PAUSE_MS = 800;
const DIGITS = [1, 2, 3, 4, 5, 6, 7, 8, 9];

/** A class's number picks it. Digits in quick succession are one number, if a class has that. */
export function useClassNumbers(classes: LabelClass[], onPick: (classId: number) => void) {
  const typed = useRef({ number: 0, at: 0 });

  function continued(digit: number, { timeStamp }: Event) {
    const { number, at } = typed.current;
    const longer = number * 10 + digit;
    return number && timeStamp - at < PAUSE_MS && longer <= classes.length ? longer : undefined;
  }

  function pick(number: number, { timeStamp }: Event) {
    const picked = classes[number - 1];
    typed.current = { number, at: timeStamp };
    if (picked) onPick(picked.id);
  }

  const press = (event: KeyboardEvent) => {
    const digit = Number(event.key);
    if (!event.repeat) pick(continued(digit, event) ?? digit, event);
  };
  useKeys(Object.fromEntries(DIGITS.map((digit) => [digit, press])));

  // Runs ahead of all shortcuts: within a number, 0 is a digit and does not fit the image.
  const intercept = useEffectEvent((event: Event) => {
    const key = event instanceof KeyboardEvent ? event.key : "";
    const number = key === "0" && continued(0, event);
    if (number) {
      event.stopPropagation();
      pick(number, event);
    } else if (!DIGITS.includes(Number(key))) typed.current.number = 0;
  });
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    for (const type of ["keydown", "pointerdown"])
      window.addEventListener(type, (event) => intercept(event), options);
    return () => listening.abort();
  }, []);
}
