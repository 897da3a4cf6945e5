import { useMutation } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { type Offers, type Run, useOffers } from "../api/assure";
import { answer, api } from "../api/client";
import { useJob } from "../api/status";
import { Card, Note } from "../ui/Card";
import { FigureList } from "../ui/FigureList";
import { count, duration, number } from "../ui/format";
import { Problem } from "../ui/Problem";
import { share, Shares } from "./Shares";
import { Working } from "./Working";

interface Props {
  /** The run that a new one would replace. */
  run: Run | null;
  onClose: () => void;
}

export function PlanCard({ run, onClose }: Props) {
  const { data: offers, error } = useOffers();
  const [precision, setPrecision] = useState(run?.precision ?? 0.95);
  const job = useJob("rest");
  const start = useMutation({
    mutationFn: () => answer(api.POST("/api/rest", { body: { precision } })),
    onSuccess: onClose,
  });
  return (
    <Card title="Label the rest" wide>
      <p className="muted">
        The model labels the images that it can vouch for, and queues the others for you. Its labels
        stay marked, it never learns from them, and you can undo the whole run.
      </p>
      {!offers ? (
        !error && <Note>Weighing the images…</Note>
      ) : offers.obstacle ? (
        <p className="report">
          {offers.obstacle} <Link href="/">Go to the map</Link>
        </p>
      ) : (
        <>
          <fieldset className="precisions" disabled={job !== undefined}>
            <legend>How many of the accepted boxes must be right?</legend>
            {offers.precisions.map((value) => (
              <button
                key={value}
                aria-pressed={value === precision}
                onClick={() => setPrecision(value)}
              >
                {share(value)}
              </button>
            ))}
          </fieldset>
          <Forecast offers={offers} precision={precision} />
          {offers.unknown_classes.length > 0 && (
            <p className="danger">
              No done image holds {offers.unknown_classes.join(", ")}, so the model will not find
              any.
            </p>
          )}
          <Working kind="rest" />
          {!job && (
            <div className="row">
              <button className="primary" disabled={start.isPending} onClick={() => start.mutate()}>
                <Sparkles /> Label {count(offers.images, "image")}
              </button>
              {run && <button onClick={onClose}>Keep the last run</button>}
              {run && (
                <span className="muted">Replaces the last run’s labels, queue and check.</span>
              )}
            </div>
          )}
        </>
      )}
      <Problem error={error ?? start.error} />
    </Card>
  );
}

function Forecast({ offers, precision }: { offers: Offers; precision: number }) {
  const offer = offers.offers.find((one) => one.precision === precision);
  if (!offer)
    return <Note>A forecast shows here once the model has pre-labelled some images.</Note>;
  const { accepted, queued, expected_precision, expected_recall, review_seconds } = offer;
  const figures = {
    "Expected precision": expected_precision === null ? "–" : share(expected_precision),
    "Expected recall": expected_recall === null ? "–" : share(expected_recall),
    "Your review time": queued ? duration(review_seconds) : "None",
  };
  return (
    <>
      <Shares
        parts={[
          ["by-model", "would be accepted", accepted],
          ["queued", "would be queued for you", queued],
        ]}
      />
      <FigureList figures={figures} />
      {accepted === 0 && (
        <p>The model can’t vouch for any image at this precision. Ask for less, or label more.</p>
      )}
      {offers.weighed < offers.images && (
        <p className="muted">
          Forecast from {number(offers.weighed)} of {count(offers.images, "image")}.
        </p>
      )}
    </>
  );
}
