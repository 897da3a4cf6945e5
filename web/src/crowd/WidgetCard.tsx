import { KeyRound } from "lucide-react";
import { useState } from "react";
import { type Campaign, ofCampaign, useCrowdChange, type Widget } from "../api/campaigns";
import { answer, api } from "../api/client";
import { Card } from "../ui/Card";
import { Confirm } from "../ui/Confirm";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Problem";
import { Copyable } from "./Copyable";
import { fullUrl, linkOf } from "./words";

export function WidgetCard({ campaign, widget }: { campaign: Campaign; widget: Widget }) {
  const params = ofCampaign(campaign.id);
  const [secret, setSecret] = useState<string>();
  const sites = widget.origins.join(" ");
  async function makeSecret() {
    const made = await answer(api.POST("/api/campaigns/{campaign_id}/widget/secret", { params }));
    setSecret(made.secret);
  }
  const save = useCrowdChange(async (form: FormData) => {
    const origins = (form.get("origins") as string).split(/[\s,;]+/);
    const body = { origins, answers: Number(form.get("answers")) };
    const now = await answer(api.PATCH("/api/campaigns/{campaign_id}/widget", { params, body }));
    if (now.origins.length && !now.has_secret) await makeSecret();
  });
  return (
    <Card title="Widget for other sites">
      <p className="muted">
        Like a captcha: visitors answer a few questions before they send a form. It gathers answers
        and slows simple scripts down. It does not stop a determined robot.
      </p>
      <Form key={sites} className="row end" onSend={(_, form) => save.mutate(new FormData(form))}>
        <label className="field grow">
          Sites that may show it
          <input
            name="origins"
            placeholder="https://example.org https://www.example.org"
            defaultValue={sites}
          />
        </label>
        <label className="field">
          Questions
          <input
            name="answers"
            type="number"
            required
            min={1}
            max={10}
            defaultValue={widget.answers}
          />
        </label>
        <button className="primary" disabled={save.isPending}>
          Save
        </button>
      </Form>
      <Problem error={save.error} />
      {sites && (
        <>
          <Copyable
            label="Snippet, for inside the form"
            text={`<script src="${linkOf(campaign)}/widget.js" async></script>`}
          />
          <Copyable label="Verification address" text={fullUrl("/api/open/widget/verify")} />
          <p className="muted">
            The form gains a field <code>vilod-token</code>. The site’s server posts{" "}
            <code>{'{"secret": …, "token": …}'}</code> to this address, and accepts the form if{" "}
            <code>success</code> is true. A token passes once, within ten minutes.
          </p>
          {secret ? (
            <Copyable label="Secret, shown this once" text={secret} />
          ) : (
            <div className="row">
              <Confirm
                action="Make a new secret"
                question="Replace the secret?"
                icon={<KeyRound />}
                run={makeSecret}
              >
                Sites can verify no token until they have the new one.
              </Confirm>
            </div>
          )}
        </>
      )}
    </Card>
  );
}
