/** The words or phrases that commas part, each once. */
export const parseWords = (text: string) => [
  ...new Set(
    text
      .split(/[,;，、]/)
      .map((word) => word.trim())
      .filter(Boolean),
  ),
];
