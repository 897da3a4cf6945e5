import { Map as MapIcon, Pause, TriangleAlert } from "lucide-react";
import { useMapPoints } from "../api/queries";
import { useStatus } from "../api/status";
import { MapView } from "../map/MapView";
import { useListIds } from "../navigation/lists";
import { usePlace } from "../navigation/place";
import { Empty } from "../ui/Empty";

const NONE: number[] = [];

export function MapPanel({ highlight }: { highlight?: number }) {
  const { data: points, error } = useMapPoints();
  const place = usePlace();
  const ids = useListIds() ?? NONE;
  return (
    <section className="canvas-area" aria-label="Map">
      {points?.id.length ? (
        <MapView
          points={points}
          selection={place.list === "suggested" || place.list === "all" ? NONE : ids}
          highlight={highlight}
          onSelect={place.select}
          onOpen={(id) => place.openImage(id, ids.includes(id) ? ids : [id])}
        />
      ) : (
        <NoMap error={error} />
      )}
    </section>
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
