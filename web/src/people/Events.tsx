import { Check, Eraser, History, Pencil, ShieldCheck, SkipForward, Undo2 } from "lucide-react";
import type { HistoryEvent } from "../api/together";
import { visitEditor } from "../navigation/place";
import { count, moment } from "../ui/format";
import "./people.css";

const WHAT = {
  finished: [Check, "finished"],
  edited: [Pencil, "edited"],
  skipped: [SkipForward, "skipped"],
  cleared: [Eraser, "cleared"],
  undone: [History, "undid a change to"],
  approved: [ShieldCheck, "approved"],
  sent_back: [Undo2, "sent back"],
} as const;

const HOW: Record<string, string> = {
  bulk: "with others at once",
  import: "by an import",
  model: "by the model",
  audit: "in the audit",
  verdict: "by a verdict on an object",
  merge: "by merging classes",
  delete: "by deleting a class",
  crowd: "by the crowd",
};

/** With `linked`, each names its image. Without, all are of the open one. */
export function Events({ events, linked }: { events: HistoryEvent[]; linked?: boolean }) {
  return (
    <ul className="events" aria-label="History">
      {events.map(({ at, author, what, image_id, name, kind, changes = 1, comment }) => {
        const [Icon, verb] = WHAT[what];
        return (
          <li key={`${at} ${image_id}`} className={what}>
            <Icon />
            <span className="clip">
              <strong>{author}</strong> {verb}{" "}
              {linked ? (
                <button onClick={() => visitEditor(image_id, [image_id])}>{name}</button>
              ) : (
                "this image"
              )}{" "}
              <span className="muted">{changes > 1 ? count(changes, "edit") : HOW[kind]}</span>
            </span>
            <span className="muted">{moment(at)}</span>
            {comment && <p className="comment">{comment}</p>}
          </li>
        );
      })}
    </ul>
  );
}
