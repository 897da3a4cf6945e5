import { useState } from "react";
import { type Campaign, ofCampaign, useWidget } from "../api/campaigns";
import { answer, api } from "../api/client";
import { Card } from "../training/Card";
import { Problem } from "../ui/Problem";
import { Confirm } from "./Confirm";
import { Copyable } from "./Copyable";
import { WidgetCard } from "./WidgetCard";
import { linkOf } from "./words";

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

export function Sharing({ campaign }: { campaign: Campaign }) {
  const [renewing, setRenewing] = useState(false);
  const widget = useWidget(campaign.id);
  const params = ofCampaign(campaign.id);
  const renew = (
    <button className="small" onClick={() => setRenewing(true)}>
      Replace the link
    </button>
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
              These links work on this computer only. To reach other people, serve the project from
              a team’s server.
            </p>
          )}
        </Card>
        {widget.data && <WidgetCard campaign={campaign} widget={widget.data} />}
        <Problem error={widget.error} />
      </div>
      {renewing && (
        <Confirm
          deed="Replace the link"
          act={() => answer(api.POST("/api/campaigns/{campaign_id}/link", { params }))}
          onClose={() => setRenewing(false)}
        >
          The present links stop working, for those who have joined too. Sites with the widget need
          its new snippet.
        </Confirm>
      )}
    </div>
  );
}
