import {
  filterDeficiencyDeuter,
  filterDeficiencyProt,
  formatHex,
  oklab,
  rgb,
  wcagContrast,
} from "culori";
import { PALETTE } from "./palette";

const colours = [...PALETTE];
/** On the map, grey and orange mean unlabeled and suggested. */
const RESERVED = ["#939bab", "#f59a23"];
const MAX_COLOURS = 256;
const LEVELS = 9;
const VISIONS = [rgb, filterDeficiencyDeuter(), filterDeficiencyProt()];

const looksOf = (hex: string) => VISIONS.map((see) => oklab(see(rgb(hex)!)));
type Looks = ReturnType<typeof looksOf>;

/** How far apart two colours are for whoever tells them apart worst. */
const gap = (these: Looks, those: Looks) =>
  Math.min(
    ...these.map(({ l, a, b }, i) => Math.hypot(l - those[i]!.l, a - those[i]!.a, b - those[i]!.b)),
  );

/** Each further colour is the one farthest from all before it. */
function* furtherColours(): Generator<string, never> {
  const taken = [...colours, ...RESERVED].map(looksOf);
  const level = (step: number) => (Math.floor(step) % LEVELS) / (LEVELS - 1);
  const pool = Array.from({ length: LEVELS ** 3 }, (_, n) =>
    formatHex({ mode: "rgb", r: level(n), g: level(n / LEVELS), b: level(n / LEVELS ** 2) }),
  )
    .map((hex) => ({ hex, looks: looksOf(hex), room: Infinity }))
    // Neither grey, nor lost on a dark or a light page.
    .filter(
      ({ looks: [seen] }) => seen!.l > 0.42 && seen!.l < 0.9 && Math.hypot(seen!.a, seen!.b) > 0.06,
    );
  for (;;) {
    for (const looks of taken.splice(0))
      for (const one of pool) one.room = Math.min(one.room, gap(one.looks, looks));
    const best = pool.reduce((a, b) => (b.room > a.room ? b : a));
    taken.push(best.looks);
    yield best.hex;
  }
}
const further = furtherColours();

/** By id rather than by position, so that merging one class away recolours no other. */
export function classColour(classId: number): string {
  const index = (classId - 1) % MAX_COLOURS;
  while (colours.length <= index) colours.push(further.next().value);
  return colours.at(index)!;
}

/** The colour of text on the class's colour. */
export const classInk = (classId: number) =>
  wcagContrast(classColour(classId), "#fff") >= 4.5 ? "#fff" : "#000";
