import type { Question } from "./types";

const MOST = 6;

/** The classes that a question is about. A long list scrolls, to leave room for the picture. */
export function Names({ classes }: Pick<Question, "classes">) {
  const names = new Intl.ListFormat("en").format(classes.map(({ name }) => name));
  return <em className={classes.length > MOST ? "long-list" : undefined}>{names}</em>;
}
