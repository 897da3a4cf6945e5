import { useStatus } from "../api/status";
import { type Settings, useStrategies } from "../api/strategies";
import { Options } from "../ui/Options";
import { Problem } from "../ui/Problem";

const AGGREGATES = { mean: "Their mean", sum: "Their sum", max: "The greatest" };
const TWO_STEPS = ["least-confidence", "margin", "entropy"];
const NUMBERS = [
  { key: "clusters", label: "Clusters", max: 1000, of: ["kmeans"] },
  { key: "per_cluster", label: "Images from each", max: 100, of: ["kmeans"] },
  { key: "shortlist", label: "Uncertain images for each one kept", max: 100, of: TWO_STEPS },
] as const;

interface Props {
  value: Settings;
  onChange: (changes: Partial<Settings>) => void;
}

/** The strategy, and those settings that it reads. */
export function StrategyFields({ value, onChange }: Props) {
  const { data: strategies = [], error } = useStrategies();
  const { model } = useStatus();
  const chosen = strategies.find(({ name }) => name === value.strategy);
  const numbers = NUMBERS.filter(({ of }) => of.some((name) => name === value.strategy));
  return (
    <div className="stack tight">
      <label className="field">
        Strategy
        <select value={value.strategy} onChange={(e) => onChange({ strategy: e.target.value })}>
          {strategies.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <p className="muted">
        {chosen?.summary}{" "}
        {chosen?.needs_model && !model && "Until there is a model, k-means chooses."}
      </p>
      {numbers.length > 0 && (
        <div className="row">
          {numbers.map(({ key, label, max }) => (
            <label key={key} className="field grow">
              {label}
              <input
                type="number"
                required
                min={1}
                max={max}
                value={value[key] || ""}
                onChange={(e) => onChange({ [key]: Number(e.target.value) })}
              />
            </label>
          ))}
        </div>
      )}
      {value.strategy === "mean-confidence" && (
        <div className="row end choices">
          <label className="field grow">
            An image’s doubt, from its boxes’
            <select
              value={value.aggregate}
              onChange={(e) => onChange({ aggregate: e.target.value as Settings["aggregate"] })}
            >
              <Options labels={AGGREGATES} />
            </select>
          </label>
          <label className="row">
            <input
              type="checkbox"
              checked={value.favour_rare}
              onChange={(e) => onChange({ favour_rare: e.target.checked })}
            />
            Favour rare classes
          </label>
        </div>
      )}
      <Problem error={error} />
    </div>
  );
}
