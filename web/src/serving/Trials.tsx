import type { Endpoint } from "../api/serving";
import { moment, number } from "../ui/format";
import { Headings } from "../ui/Headings";

const COLUMNS = ["Trial", "Images", "mAP50-95", "Served", "Result", "When"];

export function Trials({ trials }: { trials: Endpoint["trials"] }) {
  return (
    <div className="listing">
      <table aria-label="Trials">
        <Headings names={COLUMNS} />
        <tbody>
          {trials.slice(0, 5).map(({ at, version, served, images, map, served_map, promoted }) => (
            <tr key={at}>
              <th scope="row">
                {version} against {served}
              </th>
              <td>{number(images)}</td>
              <td>{map.toFixed(3)}</td>
              <td>{served_map.toFixed(3)}</td>
              <td className={promoted ? undefined : "danger"}>{promoted ? "Promoted" : "Worse"}</td>
              <td>{moment(at)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
