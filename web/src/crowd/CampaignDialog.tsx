import { useQuery } from "@tanstack/react-query";
import {
  type Campaign,
  type CampaignSettings,
  changeCampaign,
  useCrowdChange,
} from "../api/campaigns";
import { answer, api } from "../api/client";
import { Dialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Problem";
import { ADVANCED, BASIC, type NumberField, PACE, readSettings, shown } from "./settings";

interface Props {
  /** Without one, it opens a new campaign. */
  campaign?: Campaign;
  /** The images of a new campaign, if not the whole pool. */
  within?: number[];
  onClose: (saved?: Campaign) => void;
}

export function CampaignDialog({ campaign, within, onClose }: Props) {
  const defaults = useQuery({
    queryKey: ["campaign-defaults"],
    queryFn: () => answer(api.GET("/api/campaigns/defaults")),
  });
  const settings = campaign?.settings ?? defaults.data;
  const save = useCrowdChange((form: FormData) => {
    const body = {
      title: (form.get("title") as string).trim(),
      instructions: (form.get("instructions") as string).trim(),
      settings: { ...readSettings(form), ...(within && { borrow_labels: form.has("borrow") }) },
    };
    return campaign
      ? changeCampaign(campaign.id, body)
      : answer(api.POST("/api/campaigns", { body: { ...body, within } }));
  });
  return (
    <Dialog title={campaign ? "Campaign settings" : "Open a campaign"} onClose={() => onClose()}>
      <Form
        className="stack campaign-form"
        onSend={(_, form) => save.mutate(new FormData(form), { onSuccess: onClose })}
      >
        <label className="field">
          Title
          <input
            name="title"
            required
            pattern=".*\S.*"
            maxLength={200}
            placeholder="Help us count the bees"
            defaultValue={campaign?.title}
          />
        </label>
        <label className="field">
          Instructions for volunteers
          <textarea
            name="instructions"
            rows={2}
            maxLength={4000}
            placeholder="What counts as an object, and what does not?"
            defaultValue={campaign?.instructions}
          />
        </label>
        {settings && (
          <>
            <Fields fields={BASIC} settings={settings} />
            <fieldset>
              <legend>Drop answers that take fewer seconds than</legend>
              <Fields fields={PACE} settings={settings} />
            </fieldset>
            <label className="choice-line">
              <input
                type="checkbox"
                name="shared_network"
                defaultChecked={settings.shared_network}
              />
              Shared network
              <span className="muted">
                For a class or an office. Otherwise each address has one vote.
              </span>
            </label>
            {within && (
              <label className="choice-line">
                <input type="checkbox" name="borrow" defaultChecked />
                Test volunteers on labelled images
                <span className="muted">They then see some images besides these.</span>
              </label>
            )}
            <details>
              <summary>More settings</summary>
              <Fields fields={ADVANCED} settings={settings} />
            </details>
          </>
        )}
        <p className="muted">Volunteers see pool images, never validation or test images.</p>
        <Problem error={save.error ?? defaults.error} />
        <button className="primary" disabled={!settings || save.isPending}>
          {campaign ? "Save" : "Open the campaign"}
        </button>
      </Form>
    </Dialog>
  );
}

function Fields({ fields, settings }: { fields: NumberField[]; settings: CampaignSettings }) {
  return (
    <div className="fields">
      {fields.map((field) => (
        <label key={field.name} className="field">
          {field.label}
          <input
            type="number"
            name={field.name}
            min={field.min}
            max={field.max}
            step={field.unit ? "any" : 1}
            required={!field.blank}
            placeholder={field.blank}
            defaultValue={shown(field, settings)}
            // A browser can't point at a field that is folded away.
            onInvalid={(event) => event.currentTarget.closest("details")?.setAttribute("open", "")}
          />
        </label>
      ))}
    </div>
  );
}
