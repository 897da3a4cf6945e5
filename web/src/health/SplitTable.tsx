import type { SplitSizes } from "../api/health";
import { number } from "../ui/format";
import { SPLIT_KEYS, SPLITS } from "./splits";

type Size = NonNullable<SplitSizes["pool"]>;

export function SplitTable({ sizes }: { sizes: SplitSizes }) {
  const across = (pick: (size: Size) => number | undefined) =>
    SPLIT_KEYS.map((split) => pick(sizes[split]!) ?? 0);
  const rows: [string, number[]][] = [
    ["Images", across((size) => size.images)],
    ["Done images", across((size) => size.labeled)],
    ...Object.keys(sizes.pool!.boxes).map((name): [string, number[]] => [
      `Boxes of ${name}`,
      across((size) => size.boxes[name]),
    ]),
  ];
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls
    <div className="split-table" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th scope="col">Count of</th>
            {SPLIT_KEYS.map((split) => (
              <th key={split} scope="col">
                <i className={`swatch in-${split}`} /> {SPLITS[split]}
              </th>
            ))}
            <th scope="col">Shares</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, counts]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {counts.map((amount, index) => (
                <td key={index} className={amount ? undefined : "muted"}>
                  {number(amount)}
                </td>
              ))}
              <td aria-hidden>
                <div className="shares">
                  {SPLIT_KEYS.map((split, index) => (
                    <i key={split} className={`in-${split}`} style={{ flex: counts[index] }} />
                  ))}
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
