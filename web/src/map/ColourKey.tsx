import { LoaderCircle } from "lucide-react";
import { useMemo } from "react";
import { useMay } from "../api/me";
import { useClasses } from "../api/queries";
import { useUtility } from "../api/strategies";
import type { MapPoints } from "../api/types";
import { classColour } from "../classes/colours";
import { useMapOptions } from "../navigation/options";
import { usePlace } from "../navigation/place";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";
import { clusterColour, MAX_CLUSTERS, UNCERTAINTY } from "./colours";
import { useArranging } from "./useArranging";

const MOST_CLASSES = 8;

/** What the colours mean, or else what to do with the map. */
export function ColourKey({ points }: { points: MapPoints }) {
  const { colouring } = useMapOptions();
  const { busy, redraw, cluster } = useArranging();
  const utility = useUtility(colouring === "utility").data;
  const reviewer = useMay("reviewer");
  const scored = points.confidence.some((value) => value !== null);
  return (
    <div className="colour-key">
      {busy ? (
        <output className="row floating">
          <LoaderCircle className="spin" /> Rearranging the map…
        </output>
      ) : colouring === "cluster" ? (
        <Clusters points={points} onCount={cluster.mutate} />
      ) : colouring === "label" ? (
        points.outgrown && reviewer ? (
          <p className="row floating">
            Many images have joined since the map was drawn.
            <button onClick={() => redraw.mutate(points.layout)}>Redraw</button>
          </p>
        ) : (
          <p className="muted">
            {points.layout.source === "model" ? "Images with like detections" : "Similar images"}{" "}
            lie close together. Drag around some to select them.
          </p>
        )
      ) : colouring === "utility" ? (
        utility ? (
          <Ramp low="Least" high={`Most wanted by ${utility.strategy}`} />
        ) : (
          <p className="floating">The colours come with the first suggestions.</p>
        )
      ) : !scored ? (
        <p className="floating">The colours come with the first model. Label a few images.</p>
      ) : colouring === "predicted" ? (
        <PredictedClasses points={points} />
      ) : (
        <Ramp low="Sure" high="Unsure" />
      )}
      <Problem error={redraw.error ?? cluster.error} />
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

/** The ids that share each value of a column, the largest group first. */
function useGroups(ids: number[], column: (number | null)[]) {
  return useMemo(() => {
    const groups = new Map<number, number[]>();
    column.forEach((value, index) => {
      if (value === null) return;
      if (!groups.has(value)) groups.set(value, []);
      groups.get(value)!.push(ids[index]!);
    });
    return [...groups].toSorted((a, b) => b[1].length - a[1].length || a[0] - b[0]);
  }, [ids, column]);
}

function Group(props: { name: string; label?: string; colour: string; ids: number[] }) {
  const { name, label, colour, ids } = props;
  const { select } = usePlace();
  return (
    <button
      className="quiet"
      aria-label={label}
      title={`Select its ${count(ids.length, "image")}`}
      onClick={() => select(ids)}
    >
      <span className="swatch" style={{ background: colour }} />
      <span className="clip">{name}</span>
    </button>
  );
}

function PredictedClasses({ points }: { points: MapPoints }) {
  const names = new Map(useClasses().map(({ id, name }) => [id, name]));
  const groups = useGroups(points.id, points.predicted_id);
  return (
    <fieldset className="groups floating" aria-label="Predicted classes">
      {groups.slice(0, MOST_CLASSES).map(([id, ids]) => (
        <Group key={id} name={names.get(id) ?? ""} colour={classColour(id)} ids={ids} />
      ))}
      {groups.length > MOST_CLASSES && <span>and {groups.length - MOST_CLASSES} more</span>}
      {groups.length === 0 && <span>The model finds nothing yet.</span>}
    </fieldset>
  );
}

function Clusters({ points, onCount }: { points: MapPoints; onCount: (count?: number) => void }) {
  const groups = useGroups(points.id, points.cluster).toSorted((a, b) => a[0] - b[0]);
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
      {groups.map(([cluster, ids]) => (
        <Group
          key={cluster}
          name={`${cluster + 1}`}
          label={`Cluster ${cluster + 1}`}
          colour={clusterColour(cluster)}
          ids={ids}
        />
      ))}
    </fieldset>
  );
}
