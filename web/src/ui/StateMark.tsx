import { Check, Pencil, SkipForward } from "lucide-react";
import type { State } from "../api/types";

const MARKS = {
  done: [Check, "Done"],
  draft: [Pencil, "Draft"],
  skipped: [SkipForward, "Skipped"],
} as const;

export function StateMark({ state }: { state: State }) {
  if (state === "unlabeled") return null;
  const [Icon, text] = MARKS[state];
  return (
    <span className={`mark ${state}`}>
      <Icon />
      {text}
    </span>
  );
}
