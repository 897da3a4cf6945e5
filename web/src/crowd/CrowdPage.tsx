import { ChartColumn, Gavel, Plus, Share2, Users } from "lucide-react";
import { useState } from "react";
import { Redirect, useLocation } from "wouter";
import { useCampaigns } from "../api/campaigns";
import { useMay } from "../api/me";
import { Empty } from "../ui/Empty";
import { number } from "../ui/format";
import { Loading } from "../ui/Loading";
import { TabLinks } from "../ui/TabLinks";
import { CampaignControls } from "./CampaignControls";
import { CampaignDialog } from "./CampaignDialog";
import { Overview } from "./Overview";
import { Queue } from "./Queue";
import { Sharing } from "./Sharing";
import { Volunteers } from "./Volunteers";
import "./crowd.css";

const TABS = [
  { path: "dashboard", name: "Dashboard", icon: ChartColumn, Panel: Overview },
  { path: "queue", name: "Review queue", icon: Gavel, Panel: Queue },
  { path: "volunteers", name: "Volunteers", icon: Users, Panel: Volunteers },
  { path: "share", name: "Share", icon: Share2, Panel: Sharing, owners: true },
];

export function CrowdPage({ id, tab }: { id?: string; tab?: string }) {
  const { data: campaigns, error } = useCampaigns();
  const owner = useMay("owner");
  const [, go] = useLocation();
  const [opening, setOpening] = useState(false);
  const tabs = TABS.filter(({ owners }) => owner || !owners);
  const campaign = campaigns?.find((one) => String(one.id) === id);
  const shown = tabs.find(({ path }) => path === tab);
  const dialog = opening && (
    <CampaignDialog
      onClose={(opened) => {
        setOpening(false);
        if (opened) go(`/crowd/${opened.id}/share`);
      }}
    />
  );

  return (
    <main className="auto-label crowd">
      {!campaigns ? (
        <Loading what="the campaigns" error={error} />
      ) : !campaigns[0] ? (
        <Empty icon={Users} title="Let volunteers teach the model">
          <p className="pitch">
            Share a link. People check the model’s boxes on their phones, with no account, and
            correct the images that it gets wrong. The model retrains on those, round after round.
          </p>
          {owner ? (
            <button className="primary" onClick={() => setOpening(true)}>
              <Plus /> Open a campaign
            </button>
          ) : (
            "An owner of the project can open a campaign."
          )}
        </Empty>
      ) : !campaign || !shown ? (
        !opening && <Redirect to={`/crowd/${(campaign ?? campaigns[0]).id}/dashboard`} replace />
      ) : (
        <>
          <div className="auto-tabs row">
            <select
              aria-label="Campaign"
              value={campaign.id}
              onChange={(event) => go(`/crowd/${event.target.value}/${tab}`)}
            >
              {campaigns.map((one) => (
                <option key={one.id} value={one.id}>
                  {one.title}
                  {one.state !== "open" && ` (${one.state})`}
                </option>
              ))}
            </select>
            <nav className="row grow" aria-label="Crowd">
              <TabLinks
                base={`/crowd/${id}`}
                tabs={tabs}
                open={tab}
                marks={{
                  queue: campaign.to_review > 0 && (
                    <span className="mark draft">{number(campaign.to_review)}</span>
                  ),
                }}
              />
            </nav>
            {owner && <CampaignControls campaign={campaign} onNew={() => setOpening(true)} />}
          </div>
          <div className="auto-panel">
            <shown.Panel key={id} campaign={campaign} />
          </div>
        </>
      )}
      {dialog}
    </main>
  );
}
