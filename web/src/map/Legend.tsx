import type { ReactNode } from "react";
import { useClasses } from "../api/queries";
import { classColour } from "../classes/colours";
import { useMapOptions } from "../navigation/options";
import { number } from "../ui/format";
import { GREY } from "./colours";
import { type Layer, LAYERS } from "./marks";

/** Each entry switches its layer on and off. */
export function Legend(props: { layers: Partial<Record<Layer, number>>; hasHeat: boolean }) {
  const { layers: counts, hasHeat } = props;
  const { colouring } = useMapOptions();
  const slices = useClasses()
    .slice(0, 4)
    .map(({ id }, index, shown) => `${classColour(id)} 0 ${(index + 1) / shown.length}turn`);
  const layers = (Object.keys(LAYERS) as Layer[]).filter((layer) => counts[layer]);
  return (
    <ul className="legend floating" aria-label="Legend">
      {layers.map((layer) => {
        const { label, shape, colour } = LAYERS[layer];
        const own =
          layer === "done" || layer === "vouched" ? `conic-gradient(${slices.join()})` : colour;
        const background = colouring === "label" ? own : GREY;
        return (
          <Switch key={layer} layer={layer}>
            <span className={`swatch ${shape}`} style={{ background }} />
            {label} <span className="muted">{number(counts[layer]!)}</span>
          </Switch>
        );
      })}
      {hasHeat && (
        <Switch layer="heat">
          <span className="swatch warm" />
          Heat map
        </Switch>
      )}
    </ul>
  );
}

function Switch({ layer, children }: { layer: string; children: ReactNode }) {
  const { hidden, change } = useMapOptions();
  const on = !hidden.has(layer);
  const hide = on ? [...hidden, layer] : [...hidden].filter((name) => name !== layer);
  return (
    <li>
      <button
        className="quiet"
        role="switch"
        aria-checked={on}
        title={on ? "Hide this layer" : "Show this layer"}
        onClick={() => change({ hide: hide.join(".") })}
      >
        {children}
      </button>
    </li>
  );
}
