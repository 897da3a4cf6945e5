import type { Dashboard } from "../api/campaigns";
import { useSelecting } from "../navigation/selecting";
import { Card } from "../ui/Card";
import { number } from "../ui/format";
import { Problem } from "../ui/Problem";

const STAGES = [
  ["waiting", "Waiting", "Not yet checked", "#939bab"],
  ["checking", "Checking", "Model’s boxes in question", "#56b4e9"],
  ["informative", "Informative", "The crowd disagrees", "#f59a23"],
  ["marking", "Marking", "Boxes being drawn", "#cc79a7"],
  ["corrected", "Corrected", "For the next round", "#7a3fc4"],
  ["learned", "Learned", "Now labels", "#4353d9"],
  ["retired", "Retired", "The model is right", "#12966a"],
  ["left", "Left", "Unclear, or the team’s", "#5b6375"],
] as const;

export function Stages({ board: { campaign, images } }: { board: Dashboard }) {
  const { select, error } = useSelecting();
  return (
    <Card title="Images" wide>
      <div className="portions" aria-hidden>
        {STAGES.filter(([stage]) => images[stage]).map(([stage, , , background]) => (
          <span key={stage} style={{ background, flexGrow: images[stage] }} />
        ))}
      </div>
      <div className="stages">
        {STAGES.map(([stage, name, meaning, background]) => (
          <button
            key={stage}
            className="quiet"
            title="Show them on the map"
            disabled={!images[stage]}
            onClick={() => select({ split: null, campaign: { id: campaign.id, stage } })}
          >
            <span className="row">
              <span className="swatch" style={{ background }} /> {name}
            </span>{" "}
            <strong>{number(images[stage] ?? 0)}</strong> <small className="muted">{meaning}</small>
          </button>
        ))}
      </div>
      <Problem error={error} />
    </Card>
  );
}
