import type { Search } from "../api/search";
import { Choice } from "../ui/Choice";
import { percent } from "../ui/format";
import { Slider } from "../ui/Slider";

interface Props {
  search: Search;
  /** The back end's own confidence, once it has answered. */
  usual?: number;
  onChange: (more: Partial<Search>) => void;
}

export function SievePanel({ search, usual, onChange }: Props) {
  const confidence = search.confidence ?? usual;
  return (
    <section className="section" aria-label="Which boxes to keep">
      <h2>Which boxes to keep</h2>
      <Slider
        label="Confidence"
        range={[0.05, 1]}
        value={confidence ?? 0.5}
        text={confidence === undefined ? "The back end's own" : `from ${percent(confidence)}`}
        onChange={(value) => onChange({ confidence: value })}
      />
      <Slider
        label="Overlap"
        range={[0, 1]}
        value={search.overlap}
        text={search.overlap === 1 ? "any" : `up to ${percent(search.overlap)}`}
        onChange={(overlap) => onChange({ overlap })}
      />
      <label className="row">
        <span className="grow">Minimum area (px²)</span>
        <input
          type="number"
          className="find-area"
          min={0}
          step={100}
          placeholder="Off"
          value={search.min_area || ""}
          onChange={(event) => onChange({ min_area: Math.max(0, Number(event.target.value)) })}
        />
      </label>
      <Choice
        label="Drop parts inside wholes"
        checked={search.drop_parts}
        onChange={(drop_parts) => onChange({ drop_parts })}
      />
    </section>
  );
}
