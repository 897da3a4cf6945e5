import { Sparkles } from "lucide-react";
import type { Images } from "../api/atlas";
import { useSuggesting } from "../api/strategies";
import { tell } from "./actions";

/** Runs the strategy inside a lasso or a filter. */
export function SuggestHere({ images, waiting }: { images: Images; waiting: number }) {
  const { suggest, busy } = useSuggesting();
  const onError = (error: Error) => tell({ text: error.message, failed: true });
  return (
    waiting > 1 && (
      <button
        className="quiet"
        title="End this round, and choose the next batch among these images"
        disabled={busy}
        onClick={() => suggest(images, { onError })}
      >
        <Sparkles /> Suggest from these
      </button>
    )
  );
}
