import { Map as MapIcon, Pause, TriangleAlert } from "lucide-react";
import { type MapSummary, useHeat, useMapSummary } from "../api/atlas";
import { useStatus } from "../api/status";
import { ColourKey } from "../map/ColourKey";
import { Legend } from "../map/Legend";
import { MapBar } from "../map/MapBar";
import { MapView } from "../map/MapView";
import { useMapOptions } from "../navigation/options";
import { Empty } from "../ui/Empty";
import { Problem } from "../ui/Problem";

export function MapPanel({ highlight }: { highlight?: number }) {
  const { data: summary, error } = useMapSummary();
  return (
    <section className="map-panel" aria-label="Map">
      {summary?.images ? (
        <DrawnMap summary={summary} highlight={highlight} />
      ) : (
        <NoMap error={error} loading={!summary} />
      )}
    </section>
  );
}

function DrawnMap({ summary, highlight }: { summary: MapSummary; highlight?: number }) {
  const { heatMode, hidden } = useMapOptions();
  const hasHeat = useStatus().model !== null;
  const heated = hasHeat && !hidden.has("heat");
  const heat = useHeat(heatMode, heated);
  return (
    <>
      <MapBar summary={summary} />
      <Problem error={heat.error} />
      <div className="canvas-area">
        <MapView summary={summary} heat={heated ? heat.data : null} highlight={highlight} />
        <ColourKey summary={summary} />
        <Legend layers={summary.layers} hasHeat={hasHeat} />
      </div>
    </>
  );
}

function NoMap({ error, loading }: { error: Error | null; loading: boolean }) {
  const { paused, splits, jobs } = useStatus();
  if (error || jobs.some((job) => job.kind === "embed" && job.state === "failed")) {
    return (
      <Empty icon={TriangleAlert} title="The map is not ready">
        {error?.message ?? "The message above says what stopped it."}
      </Empty>
    );
  }
  if (loading) return <Empty title="Loading the map" />;
  if (!splits.pool) {
    return (
      <Empty icon={MapIcon} title="No images to label">
        The project holds only validation and test images.
      </Empty>
    );
  }
  if (paused)
    return (
      <Empty icon={Pause} title="Indexing is paused">
        Resume it to see the map.
      </Empty>
    );
  return (
    <Empty title="Drawing the map">
      It appears with the first images, and fills in while you label.
    </Empty>
  );
}
