import { CircleCheckBig } from "lucide-react";
import { useState } from "react";
import {
  type Campaign,
  type Dispute,
  ofCampaign,
  useCrowdChange,
  useDisputes,
} from "../api/campaigns";
import { answer, api, fileUrl } from "../api/client";
import type { ApiError } from "../api/errors";
import { Choice } from "../ui/Choice";
import { Empty } from "../ui/Empty";
import { count } from "../ui/format";
import { Loading } from "../ui/Loading";
import { Problem } from "../ui/Problem";
import { TaskView } from "../volunteer/tasks/TaskView";
import type { Answer } from "../volunteer/tasks/types";
import { Votes } from "./Votes";
import { KINDS } from "./words";

export function Queue({ campaign }: { campaign: Campaign }) {
  const [everything, setEverything] = useState(false);
  const { data: queue, error } = useDisputes(campaign.id, everything);
  // The task on show is held, so that the list's refreshing can't swap it under the reviewer.
  const [held, hold] = useState<Dispute>();
  const settle = useCrowdChange(({ id, body }: { id: number; body: Answer }) =>
    answer(
      api.POST("/api/campaigns/{campaign_id}/disputes/{task_id}", {
        params: { path: { ...ofCampaign(campaign.id).path, task_id: id } },
        body,
      }),
    ),
  );
  if (!queue) return <Loading what="the queue" error={error} />;
  if (!held && queue.tasks[0]) hold(queue.tasks[0]);
  const dispute = queue.tasks.find(({ id }) => id === held?.id) ?? held;

  function decide(id: number, body: Answer) {
    const gone = (refusal: Error | null) => !refusal || (refusal as ApiError).status === 409;
    settle.mutate({ id, body }, { onSettled: (_, refusal) => gone(refusal) && hold(undefined) });
  }

  return (
    <div className="crowd-queue">
      <div className="sidebar">
        <section className="section" aria-label="Unsettled tasks">
          <h2>{count(queue.total, "unsettled task")}</h2>
          <Choice
            label="Add those still with the crowd"
            checked={everything}
            onChange={setEverything}
          />
          <ul>
            {queue.tasks.map((task) => (
              <li key={task.id}>
                <button
                  className="item"
                  aria-pressed={task.id === dispute?.id}
                  onClick={() => hold(task)}
                >
                  <span className="grow clip">{task.image_name}</span>
                  <span className="muted">{KINDS[task.question.kind]}</span>
                </button>
              </li>
            ))}
          </ul>
        </section>
      </div>
      <div className="canvas-area">
        {dispute ? (
          <TaskView
            key={dispute.id}
            question={dispute.question}
            picture={fileUrl(dispute.image_id)}
            draft={dispute.leading}
            hints={dispute.votes.flatMap((vote) => vote.answer.boxes ?? [])}
            busy={settle.isPending}
            unclear="Unclear: take the image out of the campaign"
            onAnswer={(given) => decide(dispute.id, given)}
          />
        ) : (
          <Empty icon={CircleCheckBig} title="Nothing to review">
            Tasks come here when volunteers keep disagreeing, find them unclear, or are too few to
            settle them.
          </Empty>
        )}
      </div>
      <div className="sidebar">
        {dispute && <Votes dispute={dispute} />}
        {settle.error && (
          <div className="section">
            <Problem error={settle.error} />
          </div>
        )}
      </div>
    </div>
  );
}
