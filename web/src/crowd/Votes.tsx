import type { Dispute } from "../api/campaigns";
import { count, percent } from "../ui/format";
import type { Answer } from "../volunteer/tasks/types";
import { Table } from "./Table";
import { STANDINGS } from "./words";

const REASONS: Record<Dispute["reason"], string> = {
  disagreement: "The volunteers kept disagreeing.",
  unclear: "Volunteers reported it as unclear.",
  calibration: "Too few answers are known to measure volunteers by. Yours will be one.",
  stalled: "It has had no answer for a day.",
  standstill: "It needs more people, and everybody at work has had it.",
  open: "The crowd is still working on it.",
};

function said({ yes, count: counted, boxes, unclear }: Answer) {
  if (unclear) return "Unclear";
  if (boxes) return count(boxes.length, "box", "boxes");
  return counted ?? (yes ? "Yes" : "No");
}

export function Votes({ dispute: { reason, votes, leading } }: { dispute: Dispute }) {
  return (
    <section className="section" aria-label="Votes">
      <h2>Why it is here</h2>
      <p>{REASONS[reason]} Your answer is the verdict.</p>
      {votes.length > 0 && (
        <Table
          name="Votes"
          heads={["Volunteer", "Reliability", "Answer"]}
          rows={votes.map(({ volunteer, standing, reliability, answer }) => [
            `No. ${volunteer}`,
            standing === "trusted" ? percent(reliability) : STANDINGS[standing],
            said(answer),
          ])}
        />
      )}
      {leading && (
        <p className="muted">
          The votes lean to: {said(leading)}.
          {Boolean(leading.boxes?.length) &&
            " Those are drawn for you to correct. Dashed ones are the volunteers’."}
        </p>
      )}
    </section>
  );
}
