import { Pause, Play, Plus, Settings2, Square } from "lucide-react";
import { useState } from "react";
import { type Campaign, changeCampaign, useCrowdChange } from "../api/campaigns";
import { Confirm } from "../ui/Confirm";
import { Problem } from "../ui/Problem";
import { CampaignDialog } from "./CampaignDialog";

export function CampaignControls({ campaign, onNew }: { campaign: Campaign; onNew: () => void }) {
  const { id, state } = campaign;
  const [setting, setSetting] = useState(false);
  const turn = useCrowdChange((to: Campaign["state"]) => changeCampaign(id, { state: to }));
  const close = useCrowdChange(() => changeCampaign(id, { state: "ended" }));
  return (
    <div className="row">
      <Problem error={turn.error} />
      <button
        disabled={turn.isPending}
        onClick={() => turn.mutate(state === "open" ? "paused" : "open")}
      >
        {state === "open" ? <Pause /> : <Play />}
        {{ open: "Pause", paused: "Resume", ended: "Reopen" }[state]}
      </button>
      {state !== "ended" && (
        <Confirm
          action="Close campaign"
          question="Close the campaign?"
          icon={<Square />}
          run={() => close.mutateAsync()}
        >
          Volunteers are thanked and get no more tasks. Images that are corrected by now become
          labels. You can reopen it.
        </Confirm>
      )}
      <button onClick={() => setSetting(true)}>
        <Settings2 /> Settings
      </button>
      <button onClick={onNew}>
        <Plus /> New
      </button>
      {setting && <CampaignDialog campaign={campaign} onClose={() => setSetting(false)} />}
    </div>
  );
}
