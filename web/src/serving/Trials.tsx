import type { Endpoint } from "../api/serving";
import { moment, number } from "../ui/format";

const COLUMNS = ["Trial", "Images", "mAP50-95", "Served", "Result", "When"];

export function Trials({ trials }: { trials: Endpoint["trials"] }) {
  return (
    <div className="listing">
      <table aria-label="Trials">
        <thead>
          <tr>
            {COLUMNS.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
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
