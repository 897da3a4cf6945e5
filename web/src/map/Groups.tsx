import type { ImageFilter, MapSummary } from "../api/atlas";
import { useMay } from "../api/me";
import { useClasses } from "../api/queries";
import { classColour } from "../classes/colours";
import { count } from "../ui/format";
import { clusterColour, MAX_CLUSTERS } from "./colours";

const MOST_CLASSES = 8;

const groupsOf = (sizes: Record<number, number>) =>
  Object.entries(sizes).map(([key, size]) => [Number(key), size] as const);

interface GroupProps {
  name: string;
  label?: string;
  colour: string;
  size: number;
  onSelect: () => void;
}

function Group({ name, label, colour, size, onSelect }: GroupProps) {
  return (
    <button
      className="quiet"
      aria-label={label}
      title={`Select its ${count(size, "image")}`}
      onClick={onSelect}
    >
      <span className="swatch" style={{ background: colour }} />
      <span className="clip">{name}</span>
    </button>
  );
}

interface Props {
  summary: MapSummary;
  onSelect: (filter: ImageFilter) => void;
}

export function PredictedClasses({ summary, onSelect }: Props) {
  const names = new Map(useClasses().map(({ id, name }) => [id, name]));
  const groups = groupsOf(summary.predicted).toSorted((a, b) => b[1] - a[1]);
  return (
    <fieldset className="groups floating" aria-label="Predicted classes">
      {groups.slice(0, MOST_CLASSES).map(([id, size]) => (
        <Group
          key={id}
          name={names.get(id) ?? ""}
          colour={classColour(id)}
          size={size}
          onSelect={() => onSelect({ predicted_id: id })}
        />
      ))}
      {groups.length > MOST_CLASSES && <span>and {groups.length - MOST_CLASSES} more</span>}
      {groups.length === 0 && <span>The model finds nothing yet.</span>}
    </fieldset>
  );
}

export function Clusters({
  summary,
  onSelect,
  onCount,
}: Props & { onCount: (count?: number) => void }) {
  const groups = groupsOf(summary.clusters);
  const reviewer = useMay("reviewer");
  return (
    <fieldset className="groups floating" aria-label="Clusters">
      <select
        aria-label="Number of clusters"
        disabled={!reviewer}
        value=""
        onChange={({ target }) => onCount(Number(target.value) || undefined)}
      >
        <option value="" hidden>
          {groups.length ? count(groups.length, "cluster") : "Find clusters"}
        </option>
        <option value="auto">Automatic</option>
        {Array.from({ length: MAX_CLUSTERS - 1 }, (_, index) => (
          <option key={index}>{index + 2}</option>
        ))}
      </select>
      {groups.map(([cluster, size]) => (
        <Group
          key={cluster}
          name={`${cluster + 1}`}
          label={`Cluster ${cluster + 1}`}
          colour={clusterColour(cluster)}
          size={size}
          onSelect={() => onSelect({ cluster })}
        />
      ))}
    </fieldset>
  );
}
