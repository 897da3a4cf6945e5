import { Sparkles } from "lucide-react";
import { useSuggesting } from "../api/strategies";
import { useIsWaiting } from "../navigation/lists";
import { tell } from "./actions";

/** Runs the strategy inside a lasso or a filter. */
export function SuggestHere({ ids }: { ids: number[] }) {
  const { suggest, busy } = useSuggesting();
  const waiting = ids.filter(useIsWaiting());
  const onError = (error: Error) => tell({ text: error.message, failed: true });
  return (
    waiting.length > 1 && (
      <button
        className="quiet"
        title="End this round, and choose the next batch among these images"
        disabled={busy}
        onClick={() => suggest(waiting, { onError })}
      >
        <Sparkles /> Suggest from these
      </button>
    )
  );
}
