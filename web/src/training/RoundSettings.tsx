import { useStatus } from "../api/status";
import type { Settings } from "../api/strategies";
import { Dialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Problem";
import { StrategyFields } from "./StrategyFields";
import { useSettingsForm } from "./useSettingsForm";

const LARGE = 5_000;
const MODES = [
  [true, "Automatically", "The model follows your labels in the background."],
  [false, "By button", "Once the budget is met, the round waits for you to retrain."],
] as const;

export function RoundSettings({ saved, onClose }: { saved: Settings; onClose: () => void }) {
  const { settings, change, save } = useSettingsForm(saved, onClose);
  const { splits } = useStatus();
  return (
    <Dialog title="Round settings" onClose={onClose}>
      <Form onSend={() => save.mutate()}>
        <label className="field">
          Images per round
          <input
            type="number"
            required
            min={1}
            max={10_000}
            value={settings.batch_size || ""}
            onChange={(event) => change({ batch_size: Number(event.target.value) })}
          />
        </label>
        <p className="muted">
          Every image that you finish counts, whether it was suggested or you chose it yourself.
        </p>
        <StrategyFields value={settings} onChange={change} />
        {(splits.pool ?? 0) > Math.min(saved.working_set, LARGE) && (
          <>
            <label className="field">
              Working set
              <input
                type="number"
                required
                min={10}
                value={settings.working_set || ""}
                onChange={(event) => change({ working_set: Number(event.target.value) })}
              />
            </label>
            <p className="muted">
              So many images from all over the map are pre-labelled. A tenth change each round.
            </p>
          </>
        )}
        <fieldset className="choices stack tight">
          <legend>Retrain</legend>
          {MODES.map(([value, name, text]) => (
            <label key={name} className="row">
              <input
                type="radio"
                name="retrain"
                checked={settings.auto_train === value}
                onChange={() => change({ auto_train: value })}
              />
              {name} <span className="muted">{text}</span>
            </label>
          ))}
        </fieldset>
        <Problem error={save.error} />
        <button className="primary" disabled={save.isPending}>
          Save
        </button>
      </Form>
    </Dialog>
  );
}
