import { Map as MapIcon, Pause, TriangleAlert } from "lucide-react";
import { useMemo } from "react";
import { useFound, useHeat } from "../api/atlas";
import { useMapPoints } from "../api/queries";
import { useStatus } from "../api/status";
import { useUtility } from "../api/strategies";
import type { MapPoints } from "../api/types";
import { useImageActions } from "../images/actions";
import { ColourKey } from "../map/ColourKey";
import { Legend } from "../map/Legend";
import { MapBar } from "../map/MapBar";
import { MapView } from "../map/MapView";
import { dotsOf } from "../map/marks";
import { useListIds } from "../navigation/lists";
import { useMapOptions } from "../navigation/options";
import { type ListName, usePlace } from "../navigation/place";
import { Empty } from "../ui/Empty";
import { Problem } from "../ui/Problem";

const NONE: number[] = [];
/** The lists whose images stand out on the map. */
const OUTLINED: ListName[] = ["selection", "done", "draft", "skipped", "recheck"];

export function MapPanel({ highlight }: { highlight?: number }) {
  const { data: points, error } = useMapPoints();
  return (
    <section className="map-panel" aria-label="Map">
      {points?.id.length ? (
        <DataView points={points} highlight={highlight} />
      ) : (
        <NoMap error={error} />
      )}
    </section>
  );
}

function DataView({ points, highlight }: { points: MapPoints; highlight?: number }) {
  const place = usePlace();
  const ids = useListIds() ?? NONE;
  const { colouring, heatMode, hidden, filter } = useMapOptions();
  const { similar } = useImageActions();
  const hasHeat = useStatus().model !== null;
  const heated = hasHeat && !hidden.has("heat");
  const heat = useHeat(heatMode, heated);
  const matching = useFound(filter).data?.id;
  const utility = useUtility(colouring === "utility").data;
  const dots = useMemo(
    () => dotsOf(points, colouring, hidden, matching, utility),
    [points, colouring, hidden, matching, utility],
  );
  return (
    <>
      <MapBar points={points} />
      <Problem error={heat.error} />
      <div className="canvas-area">
        <MapView
          points={points}
          dots={dots}
          heat={heated ? heat.data : null}
          selection={OUTLINED.includes(place.list) ? ids : NONE}
          highlight={highlight}
          onSelect={place.select}
          onOpen={(id) => place.openImage(id, ids.includes(id) ? ids : [id])}
          onSimilar={(id) => similar.mutate([id])}
        />
        <ColourKey points={points} />
        <Legend points={points} hasHeat={hasHeat} />
      </div>
    </>
  );
}

function NoMap({ error }: { error: Error | null }) {
  const { paused, splits, jobs } = useStatus();
  if (error || jobs.some((job) => job.kind === "embed" && job.state === "failed")) {
    return (
      <Empty icon={TriangleAlert} title="The map is not ready">
        {error?.message ?? "The message above says what stopped it."}
      </Empty>
    );
  }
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
