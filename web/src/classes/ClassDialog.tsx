import { useState } from "react";
import { answer, api } from "../api/client";
import { useClasses } from "../api/queries";
import type { LabelClass } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";
import { DeleteClass } from "./DeleteClass";
import { Merged } from "./Merged";
import { useClassChange } from "./useClassChange";

export function ClassDialog({ edited, onClose }: { edited: LabelClass; onClose: () => void }) {
  const others = useClasses().filter(({ id }) => id !== edited.id);
  const [name, setName] = useState(edited.name);
  const [into, setInto] = useState("");
  const params = { path: { class_id: edited.id } };
  const rename = useClassChange(() =>
    answer(api.PATCH("/api/classes/{class_id}", { params, body: { name } })),
  );
  const merge = useClassChange(() =>
    answer(api.POST("/api/classes/{class_id}/merge", { params, body: { into: Number(into) } })),
  );
  const boxes = count(edited.boxes, "box", "boxes");
  return (
    <Dialog title={`Class “${edited.name}”`} onClose={onClose}>
      <Form className="row end" onSend={() => rename.mutate(undefined, { onSuccess: onClose })}>
        <label className="field grow">
          Name
          <input value={name} onChange={(event) => setName(event.target.value)} />
        </label>
        <button className="primary" disabled={rename.isPending}>
          Rename
        </button>
      </Form>
      {others.length > 0 && (
        <div className="row end">
          <label className="field grow">
            Merge into
            <select value={into} onChange={(event) => setInto(event.target.value)}>
              <option value="">Choose a class</option>
              {others.map((other) => (
                <option key={other.id} value={other.id}>
                  {other.name}
                </option>
              ))}
            </select>
          </label>
          <button
            disabled={!into || merge.isPending}
            onClick={() => merge.mutate(undefined, { onSuccess: onClose })}
          >
            Merge
          </button>
        </div>
      )}
      {into && (
        <p className="muted">
          The chosen class takes over {boxes}, and “{edited.name}” goes away. The chosen class’s
          pencil can undo this.
        </p>
      )}
      <Merged into={edited} onUndone={onClose} />
      <Problem error={rename.error ?? merge.error} />
      <div className="row">
        <DeleteClass item={edited} action="Delete class" onDeleted={onClose} />
      </div>
    </Dialog>
  );
}
