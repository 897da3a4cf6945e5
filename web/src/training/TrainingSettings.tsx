import { useStatus } from "../api/status";
import type { Settings } from "../api/strategies";
import { Choice } from "../ui/Choice";
import { Dialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Problem";
import { asOptions, type Chosen, FAST, LearnerFields } from "./LearnerFields";
import { NumberField } from "./NumberField";
import { TimeEstimate } from "./TimeEstimate";
import { useSettingsForm } from "./useSettingsForm";

export const chosenIn = (settings: Settings): Chosen => ({
  learner: settings.learner,
  weights: settings.learner_weights,
  epochs: settings.learner_epochs,
  side: settings.learner_side,
});

export function TrainingSettings({ saved, onClose }: { saved: Settings; onClose: () => void }) {
  const { settings, change, save } = useSettingsForm(saved, onClose);
  const { boxes } = useStatus();
  return (
    <Dialog title="Training settings" onClose={onClose}>
      <Form className="stack training-form" onSend={() => save.mutate()}>
        <LearnerFields
          legend="The learner of each round"
          value={chosenIn(settings)}
          onChange={({ learner, weights, epochs, side }) =>
            change({
              learner,
              learner_weights: weights,
              learner_epochs: epochs,
              learner_side: side,
            })
          }
        />
        {settings.learner !== FAST && boxes > 0 && (
          <TimeEstimate options={asOptions(chosenIn(settings))} />
        )}
        <Choice
          label="Learn from unlabeled images"
          checked={settings.semi_supervised}
          onChange={(semi_supervised) => change({ semi_supervised })}
        >
          When idle, the fast learner trains on its own sure boxes too. Where that hurts, it is
          undone.
        </Choice>
        <Choice
          label="Bounded rounds"
          checked={settings.bounded_rounds}
          onChange={(bounded_rounds) => change({ bounded_rounds })}
        >
          Train on the new images and a random draw of earlier ones, so that rounds don’t get
          slower.
        </Choice>
        {settings.bounded_rounds && (
          <div className="row indented">
            <NumberField
              label="Earlier images"
              range={[10, 1_000_000]}
              value={settings.bounded_earlier}
              onChange={(bounded_earlier) => change({ bounded_earlier })}
            />
            <NumberField
              label="For new images"
              range={[1, 1_000_000]}
              value={settings.bounded_new}
              onChange={(bounded_new) => change({ bounded_new })}
            />
            <NumberField
              label="Epochs a round"
              range={[1, 10_000]}
              automatic
              value={settings.bounded_epochs}
              onChange={(bounded_epochs) => change({ bounded_epochs })}
            />
          </div>
        )}
        <Problem error={save.error} />
        <button className="primary" disabled={save.isPending}>
          Save
        </button>
      </Form>
    </Dialog>
  );
}
