import { useClasses } from "../api/queries";
import type { ModelVersion } from "../api/training";
import { useArrowKeys } from "../charts/useArrowKeys";
import { ClassName } from "../classes/ClassName";
import { Card } from "../ui/Card";
import { number } from "../ui/format";
import { useFocus } from "./ClassSelect";
import { ALL_METRICS, METRICS, Reading } from "./Figures";
import { TooFew } from "./TooFew";

export function ClassQuality({ model }: { model: ModelVersion }) {
  const [focus, choose] = useFocus();
  const keys = useArrowKeys<HTMLTableSectionElement>();
  const rows = useClasses()
    .flatMap(({ id, name }) => {
      const quality = model.class_quality[id];
      return quality ? { id, name, quality } : [];
    })
    .sort((a, b) => a.quality.metrics.map - b.quality.metrics.map);
  return (
    <Card title="By class, weakest first">
      {rows.length ? (
        <div className="listing">
          <table>
            <thead>
              <tr>
                <th scope="col">Class</th>
                <th scope="col">Boxes</th>
                {ALL_METRICS.map((metric) => (
                  <th key={metric} scope="col" title={METRICS[metric].help}>
                    {METRICS[metric].name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody {...keys}>
              {rows.map(({ id, name, quality }) => (
                <tr key={id}>
                  <th scope="row">
                    <button
                      className="item"
                      title={`Show ${name} across rounds`}
                      aria-pressed={id === focus?.id}
                      onClick={() => choose(id === focus?.id ? "" : String(id))}
                    >
                      <ClassName id={id} />
                    </button>
                  </th>
                  <td>{number(quality.boxes)}</td>
                  {ALL_METRICS.map((metric) => (
                    <td key={metric}>
                      <Reading of={quality} metric={metric} />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      ) : (
        <TooFew />
      )}
    </Card>
  );
}
