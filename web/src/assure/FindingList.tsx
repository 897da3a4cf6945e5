import type { Finding } from "../api/assure";
import { classColour } from "../classes/colours";
import { Cutout } from "../images/Cutout";
import { KINDS } from "./kinds";

interface Props {
  findings: Finding[];
  current?: Finding;
  onChoose: (id: number) => void;
}

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

/** Pictures are fetched only this far around the chosen finding. */
const NEAR = 25;

export function FindingList({ findings, current, onChoose }: Props) {
  const place = current ? findings.indexOf(current) : 0;
  return (
    <ul className="findings" aria-label="Findings">
      {findings.map((finding, index) => {
        const box = finding.labels[0] ?? finding.proposed[0]!;
        return (
          <li key={finding.id} ref={finding === current ? reveal : undefined}>
            <button
              className="item"
              aria-pressed={finding === current}
              onClick={() => onChoose(finding.id)}
            >
              {Math.abs(index - place) < NEAR ? (
                <Cutout imageId={finding.image_id} box={box} colour={classColour(box.class_id)} />
              ) : (
                <span className="cutout" />
              )}
              <span>
                <strong>{KINDS[finding.kind].name}</strong>
                {finding.message}
              </span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}
