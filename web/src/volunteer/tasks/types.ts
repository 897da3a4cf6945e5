import type { Schemas } from "../../api/types";

export type Answer = Schemas["Vote"]["answer"];
export type Mark = Schemas["Mark"];
export type Question = Schemas["Question"];
export type Task = Schemas["Task"];
export type Kind = Question["kind"];

/** What each kind of task is handed. */
export interface Asking {
  question: Question;
  /** The picture's URL. */
  picture: string;
  /** False while an answer would not count. */
  ready: boolean;
  /** An answer to start from. */
  draft?: Answer | null;
  /** Other people's boxes, shown faintly. */
  hints?: Mark[];
  onDraft?: (draft: Answer) => void;
  onAnswer: (answer: Answer) => void;
}
