import { covers, useMe } from "../api/me";
import { useRecheck, useSuggestions } from "../api/queries";
import { useStatus } from "../api/status";
import { useSentBack } from "../api/together";
import { useRound } from "../api/training";
import { useExportDialog } from "../export/ExportDialog";
import { useIsWaiting, useList } from "../navigation/lists";
import { type ListName, usePlace } from "../navigation/place";
import { useNextImage } from "../people/useLease";
import { useTraining } from "../training/useTraining";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";
import { once, useKeys } from "../ui/useKeys";

interface Step {
  title: string;
  text: string;
  action?: { label: string; run: () => void; error?: Error | null };
}

function useNextStep(): Step {
  const { states, labeled, model, boxes, model_labeled } = useStatus();
  const { list, openImage } = usePlace();
  const { ids: selection = [], images, listing } = useList();
  const isWaiting = useIsWaiting();
  const round = useRound().data;
  const training = useTraining();
  const batch = useSuggestions().data?.map(({ id }) => id) ?? [];
  const { team, role } = useMe();
  const next = useNextImage(batch);
  const label = (text: string, ids: number[], name: ListName) =>
    team && name === "suggested"
      ? { label: text, run: () => next.mutate(), error: next.error }
      : { label: text, run: () => openImage(ids.find(isWaiting) ?? ids[0]!, ids, name) };

  const sentBack = useSentBack();
  if (sentBack.length) {
    return {
      title: "A reviewer asks for changes",
      text: `${count(sentBack.length, "image")} came back to you with a comment.`,
      action: label("See what to change", batch, "suggested"),
    };
  }
  const left = states.unlabeled + states.draft - model_labeled;
  const met = round && !round.auto_train && round.done >= round.budget;
  if (met && boxes && left && covers(role, "reviewer")) {
    return training.job
      ? { title: "The model is learning", text: "The next round starts when it is done." }
      : {
          title: "The budget is met",
          text: "Retrain the model to start the next round.",
          action: { label: "Retrain", run: () => training.start() },
        };
  }
  if (list === "selection" && selection.some(isWaiting)) {
    const toGo =
      listing && !Array.isArray(images) ? listing.waiting : selection.filter(isWaiting).length;
    return {
      title: "Label your selection",
      text: `${count(toGo, "selected image")} to go.`,
      action: label("Label selection", selection, "selection"),
    };
  }
  if (batch.some(isWaiting) || (team && left > 0 && batch.length > 0)) {
    return {
      title: model ? "Review the suggestions" : "Label your first images",
      text: model
        ? "Accept or fix the model’s boxes."
        : "Draw a box around each object. The model can learn from the very first image.",
      action: label(labeled ? "Continue labeling" : "Start labeling", batch, "suggested"),
    };
  }
  if (left === 0 && !covers(role, "owner")) {
    return { title: "Every image is settled", text: "New ones appear here as they are added." };
  }
  if (left === 0) {
    return {
      title: "Every image is settled",
      text: model_labeled
        ? `The model labelled ${count(model_labeled, "image")}. An export holds them if you ask for it.`
        : "Take the data set with you, or add more images.",
      action: { label: "Export the data set", run: () => useExportDialog.setState({ open: true }) },
    };
  }
  const text = covers(role, "reviewer")
    ? "Meanwhile, you can name your classes."
    : "They come shortly.";
  return { title: "Choosing images for you", text };
}

export function NextStep() {
  const { title, text, action } = useNextStep();
  const { to_recheck } = useStatus();
  const recheck = useRecheck(to_recheck > 0).data ?? [];
  const { openImage } = usePlace();
  useKeys({ enter: once(() => action?.run()) });
  return (
    <section className="section" aria-label="Next step">
      <div className="next-step stack tight">
        <strong>{title}</strong>
        <p>{text}</p>
        {action && (
          <button className="primary" onClick={action.run}>
            {action.label} <kbd aria-hidden>Enter</kbd>
          </button>
        )}
        <Problem error={action?.error} />
      </div>
      {to_recheck > 0 && (
        <>
          <p className="muted">
            {count(to_recheck, "done image")} may hold a class that was added later.
          </p>
          <button
            disabled={!recheck.length}
            onClick={() => openImage(recheck[0]!, recheck, "recheck")}
          >
            Start a quick pass
          </button>
        </>
      )}
    </section>
  );
}
