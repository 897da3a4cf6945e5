import type { ReactNode } from "react";
import type { AddOptions } from "../api/types";
import { Choice } from "../ui/Choice";
import { CuttingOptions } from "./CuttingOptions";

interface Props {
  options: AddOptions;
  onChange: (options: AddOptions) => void;
  children?: ReactNode;
}

export function Options({ options, onChange, children }: Props) {
  const set = (change: AddOptions) => onChange({ ...options, ...change });
  const labels = options.labels ?? true;
  return (
    <div className="import-options">
      <label className="field">
        Split
        <select
          value={options.split ?? ""}
          onChange={({ target }) => set({ split: (target.value || null) as AddOptions["split"] })}
        >
          <option value="">As the data set says</option>
          <option value="pool">Pool: to label and train on</option>
          <option value="val">Validation</option>
          <option value="test">Test</option>
        </select>
      </label>
      <Choice label="Images only" checked={!labels} onChange={(only) => set({ labels: !only })}>
        Leave the labels behind.
      </Choice>
      <Choice
        label="Empty is done"
        disabled={!labels}
        checked={options.empty_is_done ?? false}
        onChange={(empty_is_done) => set({ empty_is_done })}
      >
        A listed image without boxes holds nothing.
      </Choice>
      {children}
      <CuttingOptions options={options} set={set} />
    </div>
  );
}
