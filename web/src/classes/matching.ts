const INVISIBLE = /[\u00AD\u200B\u200E\u200F\u2060\uFEFF]/g;

/** As the server spells it, or the name would not find its own class in the answer. */
export const cleanName = (text: string) =>
  text.replaceAll(INVISIBLE, "").normalize("NFC").replaceAll(/\s+/g, " ").trim();

const fold = (text: string) => text.normalize("NFD").replaceAll(/\p{M}/gu, "").toLowerCase();

/** The classes whose names hold the text: the very name, then beginnings, of words too, first. */
export function matching<Named extends { name: string }>(classes: Named[], text: string): Named[] {
  const wanted = fold(text);
  const rank = ({ name }: Named) => {
    const folded = fold(name);
    return [
      name === text,
      folded === wanted,
      folded.startsWith(wanted),
      folded.split(/[\s_-]+/).some((word) => word.startsWith(wanted)),
      folded.includes(wanted),
    ].indexOf(true);
  };
  return classes
    .map((named) => ({ named, rank: rank(named) }))
    .filter((match) => match.rank >= 0)
    .toSorted((a, b) => a.rank - b.rank)
    .map(({ named }) => named);
}
