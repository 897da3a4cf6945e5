import { Check, Pencil, SkipForward, Sparkles } from "lucide-react";
import type { ImageCard } from "../api/types";

const MARKS = {
  done: [Check, "Done"],
  draft: [Pencil, "Draft"],
  skipped: [SkipForward, "Skipped"],
  vouched: [Sparkles, "Model"],
} as const;

export function StateMark({ card }: { card: ImageCard }) {
  const state = card.vouched ? "vouched" : card.state;
  if (state === "unlabeled") return null;
  const [Icon, text] = MARKS[state];
  return (
    <span className={`mark ${state}`}>
      <Icon />
      {text}
    </span>
  );
}
