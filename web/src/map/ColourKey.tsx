import { LoaderCircle } from "lucide-react";
import type { MapSummary } from "../api/atlas";
import { useMay } from "../api/me";
import { useUtility } from "../api/strategies";
import { useMapOptions } from "../navigation/options";
import { useSelecting } from "../navigation/selecting";
import { Problem } from "../ui/Problem";
import { UNCERTAINTY } from "./colours";
import { Clusters, PredictedClasses } from "./Groups";
import { useArranging } from "./useArranging";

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
