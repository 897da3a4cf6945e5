import type { AddReport } from "../api/types";
import { formatName } from "../export/formats";
import { count, number } from "../ui/format";

const MAX_NOTES = 200;
const MAX_CLASSES = 12;
const HEADINGS = {
  conflict: "Conflicts: the project’s labels are kept",
  left_out: "Left out",
  converted: "Converted",
  warning: "To check",
} as const;

/** The server words its advice for the command line. */
const inPageWords = (message: string) =>
  message
    .replace("--empty-is-done", "the option “Empty is done”")
    .replace("use --split pool", "add them again with the split “Pool”");

export function Report({ report }: { report: AddReport }) {
  const { added, known, labeled, boxes, splits, notes, new_classes: classes, dry_run } = report;
  const bySplit = Object.entries(splits).map(([split, images]) => `${number(images)} ${split}`);
  const more = classes.length - MAX_CLASSES;
  return (
    <section className="import-report stack" aria-label="Report">
      <output className="stack tight">
        <h3>
          {dry_run ? "This would add" : "Added"} {count(added, "image")}
        </h3>
        <span className="muted">
          {report.source}
          {report.format !== "images" && ` · ${formatName(report.format)}`}
          {added > (splits.pool ?? 0) && ` · ${bySplit.join(", ")}`}
        </span>
      </output>
      <dl>
        {Object.entries({
          "New images": added,
          "Already in the project": known,
          "Images with new labels": labeled,
          Boxes: boxes,
        }).map(([name, value]) => (
          <div key={name}>
            <dt className="muted">{name}</dt>
            <dd>{number(value)}</dd>
          </div>
        ))}
      </dl>
      {classes.length > 0 && (
        <p>
          <span className="muted">New classes:</span> {classes.slice(0, MAX_CLASSES).join(", ")}
          {more > 0 && ` and ${number(more)} more`}
        </p>
      )}
      {notes
        .filter(({ kind }) => kind === "summary")
        .map(({ message }) => (
          <p key={message} className="report">
            {inPageWords(message)}
          </p>
        ))}
      {Object.entries(HEADINGS).map(([kind, heading]) => (
        <Notes key={kind} heading={heading} notes={notes.filter((note) => note.kind === kind)} />
      ))}
    </section>
  );
}

function Notes({ heading, notes }: { heading: string; notes: AddReport["notes"] }) {
  return notes.length ? (
    <details open={notes.length <= 5}>
      <summary>
        {heading} ({number(notes.length)})
      </summary>
      <ul>
        {notes.slice(0, MAX_NOTES).map(({ path, line, message }, index) => (
          <li key={index}>
            {message}
            <span className="muted">
              {path}
              {line !== null && `, line ${line}`}
            </span>
          </li>
        ))}
        {notes.length > MAX_NOTES && (
          <li>And {number(notes.length - MAX_NOTES)} more. “vilod imports” lists them all.</li>
        )}
      </ul>
    </details>
  ) : null;
}
