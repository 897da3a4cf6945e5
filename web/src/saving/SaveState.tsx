import { Check, CloudOff, LoaderCircle } from "lucide-react";
import { count } from "../ui/format";
import { useUnsaved } from "./saves";
import { useSending } from "./sending";

export function SaveState() {
  const unsaved = Object.values(useUnsaved());
  const sending = useSending();
  const failed = unsaved.some((entry) => entry.failure);
  const [Icon, look, text] = failed
    ? [CloudOff, "", `${count(unsaved.length, "image")} not saved`]
    : unsaved.length || sending
      ? [LoaderCircle, "spin", "Saving…"]
      : [Check, "", "Saved"];
  return (
    <output className={`row save-state ${failed ? "danger" : "muted"}`} aria-label="Save state">
      <Icon className={look} />
      {text}
    </output>
  );
}
