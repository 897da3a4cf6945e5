import { Sparkles } from "lucide-react";
import { answer, api } from "../api/client";
import { useStatus } from "../api/status";
import { count, number } from "../ui/format";
import { takeStep } from "./steps";

const collect = () =>
  takeStep(async () => {
    const { objects, images, waiting, left } = await answer(api.POST("/api/review/prelabels"));
    const rest = waiting ? ` The model has yet to see ${count(waiting, "image")}.` : "";
    const more = left ? ` Finish some, and fetch again for the other ${number(left)}.` : "";
    return { text: `${count(objects, "pre-label")} in ${count(images, "image")}.${more}${rest}` };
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
