import { useMutation } from "@tanstack/react-query";
import { Settings2, Shuffle } from "lucide-react";
import { useState } from "react";
import { answer, api } from "../api/client";
import { useSuggestions } from "../api/queries";
import { useStatus } from "../api/status";
import { useRound } from "../api/training";
import { usePlace } from "../navigation/place";
import { isUnderWay } from "../shell/jobs";
import { RoundImages } from "../training/RoundImages";
import { RoundSettings } from "../training/RoundSettings";
import { count, number } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import "../training/round.css";

export function RoundPanel() {
  const { round: started, labeled, images, boxes, unreadable, jobs, states } = useStatus();
  const { data: round, error } = useRound();
  const batchError = useSuggestions().error;
  const { list, showList } = usePlace();
  const [adjusting, setAdjusting] = useState(false);
  const suggest = useMutation({
    mutationFn: () => answer(api.POST("/api/suggestions", { body: {} })),
    onSuccess: () => list !== "suggested" && showList("suggested"),
  });
  const busy =
    suggest.isPending ||
    jobs.some((job) => ["suggest", "round"].includes(job.kind) && isUnderWay(job));
  const done = round?.image_ids.length ?? 0;
  // The last round of a project is as long as the images that are left.
  const goal = Math.min(round?.budget ?? 0, done + states.unlabeled + states.draft);
  return (
    <section className="section" aria-label="Round">
      <div className="row round-head">
        <h2>Round {Math.max(round?.number ?? started, 1)}</h2>
        <span className="grow">{goal > 0 && `${number(done)} of ${number(goal)}`}</span>
        <IconButton
          icon={Shuffle}
          label="Suggest new batch"
          title="End this round now, and suggest a new batch"
          disabled={busy || !started}
          onClick={() => suggest.mutate()}
        />
        <IconButton
          icon={Settings2}
          label="Budget and retraining"
          disabled={!round}
          onClick={() => setAdjusting(true)}
        />
      </div>
      <progress aria-label="Progress of this round" value={done} max={goal || 1} />
      {round && done > 0 && <RoundImages ids={round.image_ids} />}
      <p className="muted">
        {number(labeled)} of {count(images, "image")} done, {count(boxes, "box", "boxes")}
        {unreadable > 0 && `, ${number(unreadable)} unreadable`}
      </p>
      <Problem error={suggest.error ?? error ?? batchError} />
      {round && adjusting && <RoundSettings round={round} onClose={() => setAdjusting(false)} />}
    </section>
  );
}
