import { RefreshCw } from "lucide-react";
import { type Campaign, ofCampaign, useCrowdChange, useWidget } from "../api/campaigns";
import { answer, api } from "../api/client";
import { Card } from "../ui/Card";
import { Confirm } from "../ui/Confirm";
import { Problem } from "../ui/Problem";
import { Copyable } from "./Copyable";
import { WidgetCard } from "./WidgetCard";
import { linkOf } from "./words";

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

export function Sharing({ campaign }: { campaign: Campaign }) {
  const widget = useWidget(campaign.id);
  const params = ofCampaign(campaign.id);
  const relink = useCrowdChange(() =>
    answer(api.POST("/api/campaigns/{campaign_id}/link", { params })),
  );
  const renew = (
    <Confirm
      action="Replace the link"
      question="Replace the link?"
      icon={<RefreshCw />}
      run={() => relink.mutateAsync()}
    >
      The present links stop working, for those who have joined too. Sites with the widget need its
      new snippet.
    </Confirm>
  );
  return (
    <div className="crowd-cards">
      <div className="report-cards sharing">
        <Card title="Links" tools={renew}>
          <p className="muted">
            Anyone with a link can answer, with no account. They see only the images handed to them.
          </p>
          <Copyable label="Volunteers’ page" text={linkOf(campaign)} opens />
          <Copyable label="Game" text={`${linkOf(campaign)}/game`} opens />
          {LOOPBACK.includes(location.hostname) && (
            <p className="report">
              These links work on this computer only. To reach other people, run{" "}
              <code>vilod serve</code> with a <code>--public-url</code>.
            </p>
          )}
        </Card>
        {widget.data && <WidgetCard campaign={campaign} widget={widget.data} />}
        <Problem error={widget.error} />
      </div>
    </div>
  );
}
