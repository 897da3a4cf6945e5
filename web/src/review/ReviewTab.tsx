import { useState } from "react";
import { useSearchParams } from "wouter";
import { useReviewSummary } from "../api/review";
import { Loading } from "../ui/Loading";
import { keepKeysWorking } from "../ui/useKeys";
import { Collect } from "./Collect";
import { Groups } from "./Groups";
import { InspectorSlot } from "./Inspector";
import { Lookalikes } from "./Lookalikes";
import { ObjectList } from "./ObjectList";
import { ObjectMap } from "./ObjectMap";
import { WholeImages } from "./WholeImages";
import "./review.css";

export function ReviewTab() {
  const shown = useSearchParams()[0].get("show") ?? "all";
  const { data: summary, error } = useReviewSummary();
  const [slot, setSlot] = useState<HTMLElement | null>(null);
  const [fetches, setFetches] = useState(0);
  if (!summary) return <Loading what="the objects" error={error} />;
  return (
    <div className="review" onMouseDownCapture={keepKeysWorking}>
      <aside aria-label="Lists, and the object under the cursor">
        <Groups summary={summary} shown={shown} />
        <Collect onDone={() => setFetches(fetches + 1)} />
        <div ref={setSlot} />
      </aside>
      <InspectorSlot value={slot}>
        <div key={`${shown} ${fetches}`} className="review-main">
          {shown === "missed" || shown === "held" ? (
            <WholeImages held={shown === "held"} />
          ) : shown === "map" ? (
            <ObjectMap />
          ) : shown === "like" ? (
            <Lookalikes />
          ) : (
            <ObjectList shown={shown} summary={summary} />
          )}
        </div>
      </InspectorSlot>
    </div>
  );
}
