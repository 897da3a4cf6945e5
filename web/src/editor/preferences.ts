import { create } from "zustand";
import { recall, remember } from "../navigation/memory";
import type { Tool } from "./pointer";
import type { Sieve } from "./sieve";

export const PLAIN_PICTURE = { brightness: 1, contrast: 1 };

const DEFAULTS = {
  /** The class of the next box. */
  classId: 0,
  tool: "snap" as Tool,
  sieve: { hidden: false } as Sieve,
  crosshair: true,
  names: true,
  ...PLAIN_PICTURE,
};

/** The choices that carry over from image to image. */
export const usePreferences = create(() => ({ ...DEFAULTS, ...recall("editor", {}) }));
usePreferences.subscribe((preferences) => remember("editor", preferences));

export const prefer = (change: Partial<typeof DEFAULTS>) => usePreferences.setState(change);
