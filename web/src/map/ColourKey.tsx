import { LoaderCircle } from "lucide-react";
import type { ImageFilter, MapSummary } from "../api/atlas";
import { useMay } from "../api/me";
import { useClasses } from "../api/queries";
import { useUtility } from "../api/strategies";
import { classColour } from "../classes/colours";
import { useSelecting } from "../navigation/lists";
import { useMapOptions } from "../navigation/options";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";
import { clusterColour, MAX_CLUSTERS, UNCERTAINTY } from "./colours";
import { useArranging } from "./useArranging";

const MOST_CLASSES = 8;

/** What the colours mean, or else what to do with the map. */
export function ColourKey({ summary }: { summary: MapSummary }) {
  const { colouring } = useMapOptions();
  const { busy, redraw, cluster } = useArranging();
  const utility = useUtility(colouring === "utility").data;
  const reviewer = useMay("reviewer");
  const { select, error } = useSelecting();
  return (
    <div className="colour-key">
      {busy ? (
        <output className="row floating">
          <LoaderCircle className="spin" /> Rearranging the map…
        </output>
      ) : colouring === "cluster" ? (
        <Clusters summary={summary} onSelect={select} onCount={cluster.mutate} />
      ) : colouring === "label" ? (
        summary.outgrown && reviewer ? (
          <p className="row floating">
            Many images have joined since the map was drawn.
            <button onClick={() => redraw.mutate(summary.layout)}>Redraw</button>
          </p>
        ) : (
          <p className="muted">
            {summary.layout.source === "model" ? "Images with like detections" : "Similar images"}{" "}
            lie close together. Drag around some to select them.
          </p>
        )
      ) : colouring === "utility" ? (
        utility ? (
          <Ramp low="Least" high={`Most wanted by ${utility.strategy}`} />
        ) : (
          <p className="floating">The colours come with the first suggestions.</p>
        )
      ) : !summary.scored ? (
        <p className="floating">The colours come with the first model. Label a few images.</p>
      ) : colouring === "predicted" ? (
        <PredictedClasses summary={summary} onSelect={select} />
      ) : (
        <Ramp low="Sure" high="Unsure" />
      )}
      <Problem error={redraw.error ?? cluster.error ?? error} />
    </div>
  );
}

const Ramp = ({ low, high }: { low: string; high: string }) => (
  <p className="row floating">
    {low}
    <span className="ramp">
      {UNCERTAINTY.map((background) => (
        <span key={background} style={{ background }} />
      ))}
    </span>
    {high}
  </p>
);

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

function PredictedClasses({ summary, onSelect }: Props) {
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

function Clusters({ summary, onSelect, onCount }: Props & { onCount: (count?: number) => void }) {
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
