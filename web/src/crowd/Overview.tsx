import { Lightbulb, Users } from "lucide-react";
import { type Campaign, type Dashboard, useDashboard } from "../api/campaigns";
import { Card } from "../ui/Card";
import { FigureList } from "../ui/FigureList";
import { count, number, percent } from "../ui/format";
import { Loading } from "../ui/Loading";
import { Rounds } from "./Rounds";
import { Stages } from "./Stages";
import { Table } from "./Table";
import { headline, KINDS } from "./words";

export function Overview({ campaign }: { campaign: Campaign }) {
  const { data: board, error } = useDashboard(campaign.id);
  if (!board) return <Loading what="the dashboard" error={error} />;
  return (
    <div className="crowd-cards">
      <div className="report-cards">
        <Summary board={board} />
        {board.advice.map((text) => (
          <p key={text} className="report row wide">
            <Lightbulb /> {text}
          </p>
        ))}
        <Stages board={board} />
        <Card title="Tasks" wide>
          <Table
            name="Tasks"
            heads={[
              "Kind",
              "Open",
              "For a reviewer",
              "Settled",
              "By a reviewer",
              "Answers",
              "Per verdict",
              "Hidden checks",
              "Too fast",
              "Unclear",
            ]}
            rows={board.kinds.map((kind) => [
              KINDS[kind.kind],
              kind.tasks.open,
              kind.tasks.review,
              kind.tasks.settled,
              kind.reviewed,
              kind.answers,
              kind.answers_per_verdict?.toFixed(1),
              kind.hidden,
              kind.too_fast,
              kind.unclear,
            ])}
          />
          <p className="muted">
            Hidden checks are tasks with a known answer, which measure each volunteer. The campaign
            has {count(board.known_answers, "such task")}.
          </p>
        </Card>
        <Rounds board={board} />
      </div>
    </div>
  );
}

function Summary({ board }: { board: Dashboard }) {
  const { campaign, kinds, volunteers, active, detections_saved: saved } = board;
  const figures = {
    Volunteers: number(Object.values(volunteers).reduce((a, b) => a + b, 0)),
    Trusted: number(volunteers.trusted ?? 0),
    "Active now": number(active),
    Answers: number(kinds.reduce((sum, kind) => sum + kind.answers + kind.hidden, 0)),
    "Detections saved": saved === null ? "–" : percent(saved),
  };
  return (
    <section className="report-card wide outlook" aria-label="Summary">
      <Users />
      <div className="grow">
        <h2 className="muted">Round {campaign.round}</h2>
        <p className="answer">{headline(campaign)}</p>
      </div>
      <FigureList figures={figures} />
    </section>
  );
}
