import { useMemo } from "react";
import type { MapPoints } from "../api/types";
import { useClasses } from "../api/queries";
import { classColour } from "../classes/colours";
import { number } from "../ui/format";
import { type Layer, layerOf, LAYERS } from "./marks";

export function Legend({ points }: { points: MapPoints }) {
  const counts = useMemo(() => {
    const found = new Map<Layer, number>();
    for (const index of points.id.keys()) {
      const layer = layerOf(points, index);
      found.set(layer, (found.get(layer) ?? 0) + 1);
    }
    return found;
  }, [points]);
  const slices = useClasses()
    .slice(0, 4)
    .map(({ id }, index, shown) => `${classColour(id)} 0 ${(index + 1) / shown.length}turn`);
  const layers = (Object.keys(LAYERS) as Layer[]).filter((layer) => counts.has(layer));
  return (
    <ul className="legend floating" aria-label="Legend">
      {layers.map((layer) => {
        const { label, shape, colour } = LAYERS[layer];
        const background = layer === "done" ? `conic-gradient(${slices.join()})` : colour;
        return (
          <li key={layer} className="row">
            <span className={`swatch ${shape}`} style={{ background }} />
            {label}
            <span className="muted">{number(counts.get(layer)!)}</span>
          </li>
        );
      })}
    </ul>
  );
}
