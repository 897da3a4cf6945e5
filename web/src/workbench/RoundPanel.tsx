import { Settings2, Shuffle } from "lucide-react";
import { useState } from "react";
import { useSuggestions } from "../api/queries";
import { useStatus } from "../api/status";
import { useSettings, useSuggesting } from "../api/strategies";
import { useRound } from "../api/training";
import { Only } from "../shell/Only";
import { RoundImages } from "../training/RoundImages";
import { RoundSettings } from "../training/RoundSettings";
import { count, number } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import "../training/round.css";

export function RoundPanel() {
  const { round: started, labeled, images, boxes, unreadable, states, model_labeled } = useStatus();
  const { data: round, error } = useRound();
  const batchError = useSuggestions().error;
  const [adjusting, setAdjusting] = useState(false);
  const { suggest, busy, error: refusal } = useSuggesting();
  const settings = useSettings().data;
  const done = round?.done ?? 0;
  // The last round of a project is as long as the images that are left.
  const goal = Math.min(round?.budget ?? 0, done + states.unlabeled + states.draft - model_labeled);
  return (
    <section className="section" aria-label="Round">
      <div className="row round-head">
        <h2>Round {Math.max(round?.number ?? started, 1)}</h2>
        <span className="grow">{goal > 0 && `${number(done)} of ${number(goal)}`}</span>
        <Only to="reviewer">
          <IconButton
            icon={Shuffle}
            label="Suggest new batch"
            title="End this round now, and suggest a new batch"
            disabled={busy}
            onClick={() => suggest(undefined)}
          />
        </Only>
        <Only to="owner">
          <IconButton
            icon={Settings2}
            label="Round settings"
            disabled={!settings}
            onClick={() => setAdjusting(true)}
          />
        </Only>
      </div>
      <progress aria-label="Progress of this round" value={done} max={goal || 1} />
      {round && done > 0 && <RoundImages ids={round.image_ids} />}
      <p className="muted">
        {number(labeled)} of {count(images, "image")} done, {count(boxes, "box", "boxes")}
        {unreadable > 0 && `, ${number(unreadable)} unreadable`}
        {model_labeled > 0 && `. The model labelled ${count(model_labeled, "more image")}.`}
      </p>
      <Problem error={refusal ?? error ?? batchError} />
      {settings && adjusting && (
        <RoundSettings saved={settings} onClose={() => setAdjusting(false)} />
      )}
    </section>
  );
}
