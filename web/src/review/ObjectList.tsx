import { CircleCheck, LayoutGrid } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useClasses } from "../api/queries";
import type { ObjectQuery, ReviewSummary } from "../api/review";
import { useStatus } from "../api/status";
import { recall, remember } from "../navigation/memory";
import { navigate } from "../navigation/navigate";
import { oneOf } from "../navigation/options";
import { Empty } from "../ui/Empty";
import { count } from "../ui/format";
import { Options } from "../ui/Options";
import { once, useKeys } from "../ui/useKeys";
import { Collect } from "./Collect";
import { NAMES, openIn } from "./Groups";
import { ObjectGrid } from "./ObjectGrid";

const ORDERS = {
  doubt: "Doubtful first",
  certainty: "Sure first",
  similarity: "Most similar first",
};
const JUDGED = { accepted: true, rejected: true, unsure: true };

/** The objects of all classes, of one, of none, or with one verdict. */
export function ObjectList({ shown, summary }: { shown: string; summary: ReviewSummary }) {
  const [order, setOrder] = useState(() => recall<keyof typeof ORDERS>("review order", "doubt"));
  const known = useClasses().find(({ id }) => String(id) === shown);
  const class_id = /^\d{1,9}$/.test(shown) ? Number(shown) : undefined;
  const verdict = oneOf(JUDGED, shown);
  const query: ObjectQuery = { order, verdict, class_id, other: shown === "other" };
  const heading = (
    <>
      <h2 className="grow clip">{known?.name ?? NAMES[oneOf(NAMES, shown) ?? "all"]}</h2>
      <select
        aria-label="Order"
        value={order}
        onChange={({ target }) => {
          remember("review order", target.value);
          setOrder(oneOf(ORDERS, target.value)!);
          target.blur();
        }}
      >
        <Options labels={ORDERS} />
      </select>
    </>
  );
  return (
    <ObjectGrid key={order} query={query} heading={heading}>
      <WhatNext summary={summary} />
    </ObjectGrid>
  );
}

function WhatNext({ summary }: { summary: ReviewSummary }) {
  const { model } = useStatus();
  const open = openIn(summary);
  const [list, label] = open
    ? ["all", `Review ${count(open, "more object")}`]
    : summary.other && !summary.accepted
      ? ["other", `Give a class to ${count(summary.other, "other object")}`]
      : summary.ready
        ? ["missed", `Check ${count(summary.ready, "image")} for anything missed`]
        : [];
  const goOn = () => list && navigate(`/auto/review?show=${list}`);
  useKeys({ enter: once(goOn) });
  return list ? (
    <Empty icon={CircleCheck} title="Nothing left in this list">
      <button className="primary" onClick={goOn}>
        {label} <kbd>Enter</kbd>
      </button>
    </Empty>
  ) : (
    <Empty icon={LayoutGrid} title="No objects to review">
      Objects are boxes that a model proposes. Here you judge a screenful with one key.
      <Collect primary />
      <Link href="/auto/find">{model ? "Or find" : "Find"} objects by words or examples</Link>
    </Empty>
  );
}
