import { Pause, Play, Plus, Settings2, Square } from "lucide-react";
import { useState } from "react";
import { type Campaign, changeCampaign, useCrowdChange } from "../api/campaigns";
import { Problem } from "../ui/Problem";
import { CampaignDialog } from "./CampaignDialog";
import { Confirm } from "./Confirm";

export function CampaignControls({ campaign, onNew }: { campaign: Campaign; onNew: () => void }) {
  const { id, state } = campaign;
  const [dialog, show] = useState<"settings" | "closing">();
  const turn = useCrowdChange((to: Campaign["state"]) => changeCampaign(id, { state: to }));
  const hide = () => show(undefined);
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
        <button onClick={() => show("closing")}>
          <Square /> Close campaign
        </button>
      )}
      <button onClick={() => show("settings")}>
        <Settings2 /> Settings
      </button>
      <button onClick={onNew}>
        <Plus /> New
      </button>
      {dialog === "settings" && <CampaignDialog campaign={campaign} onClose={hide} />}
      {dialog === "closing" && (
        <Confirm
          deed="Close the campaign"
          act={() => changeCampaign(id, { state: "ended" })}
          onClose={hide}
        >
          Volunteers are thanked and get no more tasks. Answers and labels stay, and you can reopen
          it. Images that are corrected by now become labels.
        </Confirm>
      )}
    </div>
  );
}
