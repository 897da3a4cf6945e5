import { useState } from "react";
import { Link, useLocation } from "wouter";
import { answer, api } from "../api/client";
import { type Endpoint, useEndpointChange, useServingSettings } from "../api/serving";
import { useSuggesting } from "../api/strategies";
import { CampaignDialog } from "../crowd/CampaignDialog";
import { Thumbnail } from "../images/Thumbnail";
import { visitEditor } from "../navigation/place";
import { Card, Note } from "../ui/Card";
import { Choice } from "../ui/Choice";
import { Confirm } from "../ui/Confirm";
import { FigureList } from "../ui/FigureList";
import { count, number } from "../ui/format";
import { Problem } from "../ui/Problem";
import { NumberField } from "./NumberField";

const PICTURES = 12;

export function KeptCard({ endpoint }: { endpoint: Endpoint }) {
  const { total, uncertain, novel, done } = endpoint.kept;
  const { settings, change, error } = useServingSettings(endpoint);
  const figures = {
    Kept: number(total),
    Uncertain: number(uncertain),
    Novel: number(novel),
    Done: number(done),
  };
  return (
    <Card title="Images from use" wide>
      <div className="from-use">
        <div className="stack">
          <Choice
            label="Keep uncertain or novel images"
            checked={settings.keep}
            onChange={(keep) => change({ keep })}
          >
            They join the project as they were sent, and its members can see them. Copies are left
            out. One in five is held out for trials. The rest join training, in bounded rounds, once
            they are labelled.
          </Choice>
          <NumberField
            label="Most images to keep"
            {...{ value: settings.quota, min: 1, max: 100_000 }}
            onChange={(quota) => change({ quota })}
          />
          <NumberField
            label="Uncertain below a confidence of (%)"
            {...{ value: Math.round(settings.uncertain_below * 100), min: 0, max: 100 }}
            onChange={(value) => change({ uncertain_below: value / 100 })}
          />
          <Problem error={error} />
        </div>
        {total ? (
          <div className="stack">
            <FigureList figures={figures}>
              <div className="quota">
                <dt>{total < settings.quota ? "Quota" : "The quota is used up"}</dt>
                <dd>
                  <progress aria-label="Quota" value={total} max={settings.quota} />
                </dd>
              </div>
            </FigureList>
            <Waiting kept={endpoint.kept} />
          </div>
        ) : (
          <Note>
            {settings.keep
              ? "None so far. They appear here, and on the map, as they arrive."
              : "Nothing that the endpoint is sent is stored."}
          </Note>
        )}
      </div>
    </Card>
  );
}

function Waiting({ kept: { waiting, held_out_waiting, total, done } }: Pick<Endpoint, "kept">) {
  const all = [...waiting, ...held_out_waiting].toSorted((a, b) => b - a);
  const { suggest, busy, error } = useSuggesting();
  const discard = useEndpointChange(() => answer(api.DELETE("/api/serving/kept")));
  return (
    <>
      <ul className="arrivals" aria-label="Latest arrivals">
        {all.slice(0, PICTURES).map((id, index) => (
          <li key={id}>
            <button aria-label={`Label arrival ${index + 1}`} onClick={() => visitEditor(id, all)}>
              <Thumbnail id={id} cropped />
            </button>
          </li>
        ))}
      </ul>
      <div className="row">
        <button
          className="primary"
          disabled={!all.length}
          onClick={() => visitEditor(all[0]!, all)}
        >
          Label {count(all.length, "image")}
        </button>
        <button
          title="End this round, and choose the next batch among these images"
          disabled={!waiting.length || busy}
          onClick={() => suggest(waiting)}
        >
          Make them the next batch
        </button>
        <AskCrowd ids={waiting} />
        <Link href="/?show=all&source=kept" className="button">
          Show on the map
        </Link>
        <span className="grow" />
        {total > done && (
          <Confirm action="Discard" question="Discard the kept images?" run={discard.mutateAsync}>
            This deletes the files of those that are skipped, or that nobody has worked on. It can’t
            be undone.
          </Confirm>
        )}
      </div>
      <Problem error={error} />
    </>
  );
}

function AskCrowd({ ids }: { ids: number[] }) {
  const [, go] = useLocation();
  const [opening, setOpening] = useState(false);
  return (
    <>
      <button disabled={!ids.length} onClick={() => setOpening(true)}>
        Ask the crowd
      </button>
      {opening && (
        <CampaignDialog
          within={ids}
          onClose={(opened) => (opened ? go(`/crowd/${opened.id}/share`) : setOpening(false))}
        />
      )}
    </>
  );
}
