import type { AddReport } from "../api/types";
import { count, number } from "../ui/format";

const MAX_NOTES = 200;

export function Report({ report: { added, known, labeled, boxes, notes } }: { report: AddReport }) {
  return (
    <output className="report stack tight">
      <strong>
        Added {count(added, "image")}.{known > 0 && ` ${number(known)} already in the project.`}
        {labeled > 0 && ` Read ${count(boxes, "box", "boxes")} for ${count(labeled, "image")}.`}
      </strong>
      {notes.length > 0 && <span>{count(notes.length, "note")}:</span>}
      <ul>
        {notes.slice(0, MAX_NOTES).map(({ path, line, message }, index) => (
          <li key={index}>
            {message}{" "}
            {!message.includes(path) && (
              <span className="muted">
                {path}
                {line !== null && `, line ${line}`}
              </span>
            )}
          </li>
        ))}
        {notes.length > MAX_NOTES && <li>And {number(notes.length - MAX_NOTES)} more.</li>}
      </ul>
    </output>
  );
}
