import type { Run } from "../api/assure";
import { Thumbnail } from "../images/Thumbnail";
import { visitEditor } from "../navigation/place";
import { Card, Note } from "../ui/Card";
import { count, duration } from "../ui/format";

const SHOWN = 12;

export function QueueCard({ run: { queue, queued, waiting, review_seconds } }: { run: Run }) {
  const ids = queue.map(({ id }) => id);
  if (!waiting) {
    return (
      <Card title="Review queue">
        <Note>
          {queued ? "You have been through the whole queue." : "No image needs a review."}
        </Note>
      </Card>
    );
  }
  const tools = (
    <button className="primary" onClick={() => visitEditor(ids[0]!, ids)}>
      Review, worst first
    </button>
  );
  return (
    <Card title="Review queue" tools={tools}>
      <p>
        {count(waiting, "image")}, <strong>about {duration(review_seconds)} left</strong>
      </p>
      <ul className="queue">
        {queue.slice(0, SHOWN).map(({ id, reason }) => (
          <li key={id}>
            <button className="quiet" onClick={() => visitEditor(id, ids)}>
              <Thumbnail id={id} cropped />
              <span className="clip">{reason}</span>
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}
