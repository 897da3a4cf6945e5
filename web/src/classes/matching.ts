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
