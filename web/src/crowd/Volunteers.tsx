import { Users } from "lucide-react";
import { useState } from "react";
import { type Campaign, ofCampaign, useCrowdChange, useVolunteers } from "../api/campaigns";
import { answer, api } from "../api/client";
import { useMay } from "../api/me";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { moment, number, percent } from "../ui/format";
import { Loading } from "../ui/Loading";
import { Problem } from "../ui/Problem";
import { Table } from "./Table";
import { STANDINGS } from "./words";

const [FEW, MANY] = [100, 1000];

export function Volunteers({ campaign }: { campaign: Campaign }) {
  const [limit, setLimit] = useState(FEW);
  const { data: volunteers, error } = useVolunteers(campaign.id, limit);
  const owner = useMay("owner");
  const block = useCrowdChange(({ id, blocked }: { id: number; blocked: boolean }) =>
    answer(
      api.PUT("/api/campaigns/{campaign_id}/volunteers/{volunteer_id}", {
        params: { path: { ...ofCampaign(campaign.id).path, volunteer_id: id } },
        body: { blocked },
      }),
    ),
  );
  if (!volunteers) return <Loading what="the volunteers" error={error} />;
  if (!volunteers.length) {
    return (
      <Empty icon={Users} title="Nobody has joined yet">
        Whoever opens the campaign’s link and starts shows here, without a name.
      </Empty>
    );
  }
  const tools = volunteers.length === FEW && limit === FEW && (
    <button className="small" onClick={() => setLimit(MANY)}>
      Show up to {number(MANY)}
    </button>
  );
  return (
    <div className="crowd-cards">
      <div className="report-cards">
        <Card title="Volunteers" tools={tools} wide>
          <p className="muted">
            Most answers first. Reliability is the estimated chance that an answer is right. A
            newcomer’s vote counts for little, and the distrusted and blocked get no tasks.
          </p>
          <Problem error={block.error} />
          <Table
            name="Volunteers"
            heads={[
              "Volunteer",
              "Standing",
              "Reliability",
              "Answers",
              "Known right",
              "Known wrong",
              "Too fast",
              "Joined",
              "Access",
            ]}
            rows={volunteers.map(({ id, blocked, ...one }) => [
              `No. ${id}`,
              STANDINGS[one.standing],
              percent(one.reliability),
              one.answers,
              one.right,
              one.wrong,
              one.too_fast,
              moment(one.joined),
              owner ? (
                <button
                  className={blocked ? "small danger" : "small"}
                  aria-label={`${blocked ? "Unblock" : "Block"} No. ${id}`}
                  onClick={() => block.mutate({ id, blocked: !blocked })}
                >
                  {blocked ? "Unblock" : "Block"}
                </button>
              ) : blocked ? (
                "Blocked"
              ) : undefined,
            ])}
          />
        </Card>
      </div>
    </div>
  );
}
