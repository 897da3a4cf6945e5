import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "../api/client";
import type { Settings } from "../api/strategies";
import { Dialog } from "../ui/Dialog";
import { Problem } from "../ui/Problem";
import { StrategyFields } from "./StrategyFields";

const MODES = [
  [true, "Automatically", "The model follows your labels in the background."],
  [false, "By button", "Once the budget is met, the round waits for you to retrain."],
] as const;

export function RoundSettings({ saved, onClose }: { saved: Settings; onClose: () => void }) {
  const [changes, setChanges] = useState<Partial<Settings>>({});
  const change = (more: Partial<Settings>) => setChanges({ ...changes, ...more });
  const settings = { ...saved, ...changes };
  const save = useMutation({
    mutationFn: () => answer(api.PATCH("/api/settings", { body: changes })),
    onSuccess: onClose,
  });
  return (
    <Dialog title="Round settings" onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate();
        }}
      >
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
      </form>
    </Dialog>
  );
}
