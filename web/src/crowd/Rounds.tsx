import { type Dashboard, ofCampaign, useCrowdChange } from "../api/campaigns";
import { answer, api } from "../api/client";
import { useMay } from "../api/me";
import { Card, Note } from "../ui/Card";
import { number } from "../ui/format";
import { Problem } from "../ui/Problem";
import { Table } from "./Table";

export function Rounds({ board: { campaign, rounds, images } }: { board: Dashboard }) {
  const owner = useMay("owner");
  const next = useCrowdChange(() =>
    answer(api.POST("/api/campaigns/{campaign_id}/rounds", { params: ofCampaign(campaign.id) })),
  );
  const [corrected, batch] = [images.corrected ?? 0, campaign.settings.batch!];
  const tools = campaign.state === "open" && (
    <>
      <span className="muted">
        {number(corrected)} of {number(batch)} corrected images for the next round
      </span>
      <progress aria-label="This round’s batch" value={corrected} max={batch} />
      {owner && (
        <button
          className="small"
          disabled={!corrected || campaign.phase !== "asking" || next.isPending}
          onClick={() => next.mutate(undefined)}
        >
          Start it now
        </button>
      )}
    </>
  );
  return (
    <Card title="Rounds" tools={tools} wide>
      <Problem error={next.error} />
      {rounds.length ? (
        <Table
          name="Rounds"
          heads={[
            "Round",
            "Model",
            "Estimated mAP50",
            "Detected",
            "Rechecked",
            "Spared",
            "Informative",
            "Retired",
            "Learned",
            "Answers",
          ]}
          rows={rounds
            .toReversed()
            .map((round) => [
              String(round.number),
              round.model_version,
              round.map50?.toFixed(2),
              round.detected,
              round.rechecked,
              round.spared,
              round.informative,
              round.retired,
              round.learned,
              round.answers,
            ])}
        />
      ) : (
        <Note>The first round starts once the model has caught up with your labels.</Note>
      )}
    </Card>
  );
}
