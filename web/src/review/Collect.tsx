import { Sparkles } from "lucide-react";
import { answer, api } from "../api/client";
import { useStatus } from "../api/status";
import { count } from "../ui/format";
import { takeStep } from "./steps";

const collect = () =>
  takeStep(async () => {
    const { objects, images, waiting } = await answer(api.POST("/api/review/prelabels"));
    const rest = waiting ? ` The model has yet to see ${count(waiting, "image")}.` : "";
    return { text: `${count(objects, "pre-label")} in ${count(images, "image")}.${rest}` };
  });

/** Makes objects of the trained model's pre-labels, if there is such a model. */
export function Collect({ primary, onDone }: { primary?: boolean; onDone?: () => void }) {
  return (
    useStatus().model && (
      <button
        className={primary ? "primary" : undefined}
        onClick={() => void collect().then(onDone)}
      >
        <Sparkles /> {primary ? "Review the model’s pre-labels" : "Fetch pre-labels"}
      </button>
    )
  );
}
