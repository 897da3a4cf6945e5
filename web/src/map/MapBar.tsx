import { ListFilter, Settings2 } from "lucide-react";
import { useState } from "react";
import type { MapSummary } from "../api/atlas";
import { useMay } from "../api/me";
import { useStatus } from "../api/status";
import { COLOURINGS, HEAT_MODES, useMapOptions } from "../navigation/options";
import { Only } from "../shell/Only";
import { IconButton } from "../ui/IconButton";
import { Options } from "../ui/Options";
import { Problem } from "../ui/Problem";
import { FilterBar } from "./FilterBar";
import { LayoutDialog } from "./LayoutDialog";
import { useArranging } from "./useArranging";
import { useFilterFields } from "./useFilterFields";

const ABOUT_HEAT =
  "Total adds up the uncertainty of the images in a region. Per image divides that by their " +
  "number, and discounts images that the model is sure are empty.";

export function MapBar({ summary }: { summary: MapSummary }) {
  const { colouring, heatMode, hidden, filter, change } = useMapOptions();
  const { field, clear } = useFilterFields();
  const { cluster } = useArranging();
  const { model } = useStatus();
  const [opened, setOpened] = useState(false);
  const [arranging, setArranging] = useState(false);
  const reviewer = useMay("reviewer");
  const clustered = Object.keys(summary.clusters).length > 0;
  const { cluster: _, ...unclustered } = COLOURINGS;
  // A filter never works unseen.
  const filtering = opened || !!filter;

  function colour(value: string) {
    change({ colour: value === "label" ? "" : value });
    if (value === "cluster" && !clustered) {
      cluster.mutate(undefined);
    }
  }

  function heat(value: string) {
    const hide = [...hidden].filter((layer) => layer !== "heat").join(".");
    change({ heat: value === "density" ? "" : value, hide });
  }

  return (
    <>
      <div className="map-bar row">
        <input
          className="grow"
          type="search"
          aria-label="Find by name"
          placeholder="Find by name"
          maxLength={200}
          {...field("name")}
        />
        <button
          className="quiet"
          aria-pressed={filtering}
          onClick={() => {
            if (filter) clear();
            setOpened(!filtering);
          }}
        >
          <ListFilter /> Filter
        </button>
        <label className="row">
          <span className="muted">Colour</span>
          <select value={colouring} onChange={({ target }) => colour(target.value)}>
            <Options labels={reviewer || clustered ? COLOURINGS : unclustered} />
          </select>
        </label>
        {model && (
          <label className="row" title={ABOUT_HEAT}>
            <span className="muted">Heat</span>
            <select value={heatMode} onChange={({ target }) => heat(target.value)}>
              <Options labels={HEAT_MODES} />
            </select>
          </label>
        )}
        <Only to="reviewer">
          <IconButton
            icon={Settings2}
            label="Layout of the map"
            onClick={() => setArranging(true)}
          />
        </Only>
      </div>
      {filtering && <FilterBar sources={filter?.kept !== undefined || summary.kept > 0} />}
      <Problem error={cluster.error} />
      {arranging && <LayoutDialog layout={summary.layout} onClose={() => setArranging(false)} />}
    </>
  );
}
