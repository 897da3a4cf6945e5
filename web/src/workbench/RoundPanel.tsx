import { useMutation } from "@tanstack/react-query";
import { Shuffle } from "lucide-react";
import { answer, api } from "../api/client";
import { useSuggestions } from "../api/queries";
import { useStatus } from "../api/status";
import { useIsWaiting } from "../navigation/lists";
import { usePlace } from "../navigation/place";
import { count, number } from "../ui/format";
import { Problem } from "../ui/Problem";

export function RoundPanel() {
  const { round, labeled, images, boxes, unreadable, jobs } = useStatus();
  const { data: batch = [], error } = useSuggestions();
  const { list, showList } = usePlace();
  const isWaiting = useIsWaiting();
  const settled = batch.filter(({ id }) => !isWaiting(id)).length;
  const suggest = useMutation({
    mutationFn: () => answer(api.POST("/api/suggestions", { body: {} })),
    onSuccess: () => list !== "suggested" && showList("suggested"),
  });
  const busy =
    suggest.isPending || jobs.some((job) => job.kind === "suggest" && job.state === "running");
  return (
    <section className="section" aria-label="Round">
      <div className="row">
        <h2 className="grow">Round {Math.max(round, 1)}</h2>
        {batch.length > 0 && (
          <span>
            {settled} of {batch.length}
          </span>
        )}
      </div>
      <progress aria-label="Progress of this round" value={settled} max={batch.length || 1} />
      <p className="muted">
        {number(labeled)} of {count(images, "image")} done, {count(boxes, "box", "boxes")}
        {unreadable > 0 && `, ${number(unreadable)} unreadable`}
      </p>
      <button disabled={busy || !round} onClick={() => suggest.mutate()}>
        <Shuffle /> Suggest new batch
      </button>
      <Problem error={suggest.error ?? error} />
    </section>
  );
}
