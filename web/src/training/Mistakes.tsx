import { useClasses } from "../api/queries";
import type { Confusion } from "../api/training";
import { useArrowKeys } from "../charts/useArrowKeys";
import { Card } from "../ui/Card";
import { count, number } from "../ui/format";
import { ClassSelect, useFocus } from "./ClassSelect";
import { Examples } from "./Examples";
import { cellKey, mistakesAmong, MOST_SHOWN, shownClasses } from "./matrix";
import { TooFew } from "./TooFew";
import { useView } from "./useView";

/** The confusion matrix, and the examples of one of its cells. */
export function Mistakes({ cells }: { cells: Confusion[] }) {
  const classes = useClasses();
  const [focus] = useFocus();
  const [wanted, choose] = useView("cell");
  const keys = useArrowKeys<HTMLTableSectionElement>();
  const ids = [...shownClasses(cells, focus?.id), null];
  const byKey = new Map(cells.map((cell) => [cellKey(cell), cell]));
  const open = byKey.get(wanted) ?? mistakesAmong(cells)[0] ?? cells[0];
  const name = (id: number | null) =>
    id === null ? "background" : (classes.find((known) => known.id === id)?.name ?? "");

  function inWords(cell: Confusion) {
    const amount = count(cell.boxes, "box", "boxes");
    if (cell.true === null) return `${amount} of ${name(cell.predicted)} where you have none`;
    if (cell.predicted === null) return `${amount} of ${name(cell.true)} missed`;
    if (cell.true === cell.predicted) return `${amount} of ${name(cell.true)} found`;
    return `${amount} of ${name(cell.true)} taken for ${name(cell.predicted)}`;
  }

  function row(actual: number | null) {
    const total = cells.reduce((sum, cell) => sum + (cell.true === actual ? cell.boxes : 0), 0);
    return ids.map((predicted) => {
      const key = cellKey({ true: actual, predicted });
      const cell = byKey.get(key);
      if (!cell) return <td key={key}>{(actual ?? predicted) === null ? "" : 0}</td>;
      const tint = actual === predicted ? "var(--accent)" : "var(--second)";
      const strength = 12 + (32 * cell.boxes) / total;
      return (
        <td
          key={key}
          style={{ background: `color-mix(in srgb, ${tint} ${strength}%, var(--panel))` }}
        >
          <button
            aria-label={inWords(cell)}
            title={inWords(cell)}
            aria-current={cell === open}
            onClick={() => choose(key)}
          >
            {number(cell.boxes)}
          </button>
        </td>
      );
    });
  }

  const many = classes.length > MOST_SHOWN;
  return (
    <Card
      title="Confusion matrix"
      wide
      tools={many && <ClassSelect label="Class of the matrix" none="Classes with most mistakes" />}
    >
      {open ? (
        <div className="mistakes">
          <table className="matrix">
            <caption className="muted">
              Rows are your labels. Columns are the pre-labels of a model that had not seen the
              image.
            </caption>
            <thead>
              <tr>
                <td className="muted">label ↓</td>
                {ids.map((id) => (
                  <th key={id} scope="col" className="clip" title={name(id)}>
                    {name(id)}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody {...keys}>
              {ids.map((id) => (
                <tr key={id}>
                  <th scope="row" className="clip" title={name(id)}>
                    {name(id)}
                  </th>
                  {row(id)}
                </tr>
              ))}
            </tbody>
          </table>
          <Examples key={cellKey(open)} cell={open} title={inWords(open)} />
        </div>
      ) : (
        <TooFew />
      )}
    </Card>
  );
}
