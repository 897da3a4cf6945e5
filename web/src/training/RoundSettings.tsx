import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "../api/client";
import type { Round } from "../api/training";
import { Dialog } from "../ui/Dialog";
import { Problem } from "../ui/Problem";

const MODES = [
  [true, "Automatically", "The model follows your labels in the background."],
  [false, "By button", "Once the budget is met, the round waits for you to retrain."],
] as const;

export function RoundSettings({ round, onClose }: { round: Round; onClose: () => void }) {
  const [budget, setBudget] = useState(String(round.budget));
  const [auto_train, setAutomatic] = useState(round.auto_train);
  const save = useMutation({
    mutationFn: () =>
      answer(api.PATCH("/api/settings", { body: { batch_size: Number(budget), auto_train } })),
    onSuccess: onClose,
  });
  return (
    <Dialog title="Budget and retraining" onClose={onClose}>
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
            value={budget}
            onChange={(event) => setBudget(event.target.value)}
          />
        </label>
        <p className="muted">
          Every image that you finish counts, whether it was suggested or you chose it yourself.
        </p>
        <fieldset className="choices stack tight">
          <legend>Retrain</legend>
          {MODES.map(([value, name, text]) => (
            <label key={name} className="row">
              <input
                type="radio"
                name="retrain"
                checked={auto_train === value}
                onChange={() => setAutomatic(value)}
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
