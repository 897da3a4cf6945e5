import type { ReactNode } from "react";
import { number } from "../ui/format";
import { Headings } from "../ui/Headings";

interface Props {
  name: string;
  heads: string[];
  /** Each row starts with its heading, which no other row has. */
  rows: [string, ...ReactNode[]][];
}

export function Table({ name, heads, rows }: Props) {
  return (
    <div className="listing">
      <table aria-label={name}>
        <Headings names={heads} />
        <tbody>
          {rows.map(([head, ...cells]) => (
            <tr key={head}>
              <th scope="row">{head}</th>
              {cells.map((cell, index) => (
                <td key={index}>{typeof cell === "number" ? number(cell) : (cell ?? "–")}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
