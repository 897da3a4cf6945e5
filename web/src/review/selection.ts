/** Selecting tiles of a grid, which are known by their index. */

export interface Selection {
  chosen: ReadonlySet<number>;
  cursor: number;
  /** Where a range starts, and what was chosen before it. */
  anchor: number;
  base: ReadonlySet<number>;
}

export const at = (cursor: number, chosen: ReadonlySet<number> = new Set()): Selection => ({
  chosen,
  cursor,
  anchor: cursor,
  base: chosen,
});

export const between = (a: number, b: number) =>
  Array.from({ length: Math.abs(a - b) + 1 }, (_, step) => Math.min(a, b) + step);

export const toggled = ({ chosen }: Selection, index: number) =>
  at(index, chosen.symmetricDifference(new Set([index])));

const reaching = (from: Selection, cursor: number, indices: number[]): Selection => ({
  ...from,
  cursor,
  chosen: new Set([...from.base, ...indices]),
});

/** Everything from the anchor to this tile, in reading order. */
export const extended = (from: Selection, index: number) =>
  reaching(from, index, between(from.anchor, index));

/** The rectangle from the anchor to this tile. */
export function swept(from: Selection, index: number, columns: number, count: number) {
  const rows = between(Math.floor(from.anchor / columns), Math.floor(index / columns));
  const across = between(from.anchor % columns, index % columns);
  const indices = rows.flatMap((row) => across.map((column) => row * columns + column));
  return reaching(
    from,
    index,
    indices.filter((one) => one < count),
  );
}

/** What a key acts on: the chosen tiles, or else the one under the cursor. */
export const targets = ({ chosen, cursor }: Selection) => (chosen.size ? [...chosen] : [cursor]);
