import { X } from "lucide-react";
import { useFound } from "../api/atlas";
import { useClasses } from "../api/queries";
import { SOURCES, STATES, useMapOptions } from "../navigation/options";
import { useSelecting } from "../navigation/selecting";
import { number } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Options } from "../ui/Options";
import { Problem } from "../ui/Problem";
import { useFilterFields } from "./useFilterFields";

/** `sources`: whether some images came from the prediction endpoint. */
export function FilterBar({ sources }: { sources: boolean }) {
  const { field, clear } = useFilterFields();
  const { filter } = useMapOptions();
  const selecting = useSelecting();
  const { data: found, error } = useFound(filter);
  const percent = { type: "number", min: 0, max: 100, step: 5 };
  return (
    <>
      <search className="map-bar row" aria-label="Filter">
        <select aria-label="Filter by class" {...field("class")}>
          <option value="">Any class</option>
          {useClasses().map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
        <select aria-label="Filter by state" {...field("state")}>
          <Options labels={{ "": "Any state", ...STATES }} />
        </select>
        {sources && (
          <select aria-label="Filter by source" {...field("source")}>
            <Options labels={{ "": "Any source", ...SOURCES }} />
          </select>
        )}
        <span className="row grow range">
          <span className="muted">Confidence</span>
          <input aria-label="Lowest confidence" placeholder="0" {...percent} {...field("from")} />–
          <input aria-label="Highest confidence" placeholder="100" {...percent} {...field("to")} />%
        </span>
        {filter && (
          <span className="row">
            <button disabled={!found?.total} onClick={() => selecting.select(filter)}>
              Select {number(found?.total ?? 0)}
            </button>
            <IconButton icon={X} label="Reset" onClick={clear} />
          </span>
        )}
      </search>
      <Problem error={error ?? selecting.error} />
    </>
  );
}
