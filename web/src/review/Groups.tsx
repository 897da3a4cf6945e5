import {
  ChartScatter,
  Check,
  CircleDashed,
  CircleHelp,
  Hand,
  Images,
  Layers,
  type LucideIcon,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useClasses } from "../api/queries";
import type { ReviewSummary } from "../api/review";
import { ClassLabel } from "../classes/ClassName";
import { number } from "../ui/format";
import { dropFocus } from "../ui/useKeys";

export const openIn = ({ open }: ReviewSummary) => Object.values(open).reduce((a, b) => a + b, 0);

export const NAMES = {
  all: "All classes",
  other: "Other",
  accepted: "Accepted",
  rejected: "Rejected",
  unsure: "Can’t tell",
  missed: "Anything missed?",
  held: "Held back",
  map: "Object map",
};

/** The lists to review, each with how much waits in it. */
export function Groups({ summary, shown }: { summary: ReviewSummary; shown: string }) {
  const classes = useClasses();
  const link = (name: string, label: ReactNode, amount?: number) => (
    <Link
      key={name}
      href={`/auto/review?show=${name}`}
      className="row"
      aria-current={name === shown ? "page" : undefined}
      onClick={dropFocus}
    >
      {label}
      {amount !== undefined && <span className="amount">{number(amount)}</span>}
    </Link>
  );
  const named = (name: keyof typeof NAMES, Icon: LucideIcon, amount?: number) =>
    link(
      name,
      <>
        <Icon /> <span className="grow">{NAMES[name]}</span>
      </>,
      amount,
    );
  return (
    <nav className="review-groups" aria-label="Lists to review">
      <h2>Objects</h2>
      {named("all", Layers, openIn(summary))}
      {classes.map((known, index) =>
        link(
          String(known.id),
          <>
            <kbd aria-hidden>{index + 1}</kbd>
            <ClassLabel {...known} />
          </>,
          summary.open[known.id] ?? 0,
        ),
      )}
      {named("other", CircleDashed, summary.other)}
      {named("map", ChartScatter)}
      <h2>Whole images</h2>
      {named("missed", Images, summary.ready)}
      {summary.held_back > 0 && named("held", Hand, summary.held_back)}
      {summary.accepted + summary.rejected + summary.unsure > 0 && <h2>Judged, not finished</h2>}
      {summary.accepted > 0 && named("accepted", Check, summary.accepted)}
      {summary.rejected > 0 && named("rejected", X, summary.rejected)}
      {summary.unsure > 0 && named("unsure", CircleHelp, summary.unsure)}
    </nav>
  );
}
