import { useState } from "react";
import type { Settings } from "../api/strategies";
import { Choice } from "../ui/Choice";
import { Dialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Problem";
import { asOptions, byDefault, FAST, LearnerFields } from "./LearnerFields";
import { TimeEstimate } from "./TimeEstimate";
import { chosenIn } from "./TrainingSettings";
import { useTraining } from "./useTraining";

interface Props {
  settings: Settings;
  distill: boolean;
  onClose: () => void;
}

/** One training of a full detector, on the person's labels or on the fast learner's too. */
export function TrainDialog({ settings, distill, onClose }: Props) {
  const looping = settings.learner !== FAST;
  const [chosen, setChosen] = useState(looping ? chosenIn(settings) : byDefault("transformers"));
  const [fromScratch, setFromScratch] = useState(false);
  const [semi, setSemi] = useState(false);
  const { canStart, job, start, error } = useTraining();
  const options = { ...asOptions(chosen), distill };
  return (
    <Dialog
      title={distill ? "Distill into a full detector" : "Train a full detector"}
      onClose={onClose}
    >
      <Form
        className="stack training-form"
        onSend={() =>
          start({ ...options, from_scratch: fromScratch, semi_supervised: semi }, onClose)
        }
      >
        <p className="muted">
          {distill
            ? "The fast learner labels the pool, and the detector learns from those labels and yours. The model’s labels are not saved."
            : "A whole network is fine-tuned on your labels. It becomes the next version, which you can export."}
        </p>
        <LearnerFields legend="Detector" fullOnly value={chosen} onChange={setChosen} />
        <Choice label="From scratch" checked={fromScratch} onChange={setFromScratch}>
          Otherwise it goes on from the version in use, if that is the same detector.
        </Choice>
        {!distill && (
          <Choice label="Then learn from unlabeled images" checked={semi} onChange={setSemi}>
            A second training, on its own sure boxes too. Its time is not in the estimate.
          </Choice>
        )}
        <TimeEstimate options={options} />
        <Problem error={error} />
        <div className="row">
          <p className="grow muted">
            {job ? "Another training is under way." : "You can cancel it, and resume it later."}
          </p>
          <button className="primary" disabled={!canStart}>
            {distill ? "Start distilling" : "Start training"}
          </button>
        </div>
      </Form>
    </Dialog>
  );
}
