import { answer, api } from "../api/client";
import type { LabelClass } from "../api/types";
import { Problem } from "../ui/Problem";
import { useClassChange } from "./useClassChange";

/** The classes that were merged into one, each with its way back. */
export function Merged({ into, onUndone }: { into: LabelClass; onUndone: () => void }) {
  const unmerge = useClassChange((class_id: number) =>
    answer(api.POST("/api/classes/{class_id}/unmerge", { params: { path: { class_id } } })),
  );
  return (
    <>
      {Object.entries(into.merged ?? {}).map(([id, name]) => (
        <div key={id} className="row">
          <span className="grow clip">“{name}” was merged into this class.</span>
          <button
            aria-label={`Undo merge of ${name}`}
            title="Brings the class back, with its boxes that were not changed since"
            disabled={unmerge.isPending}
            onClick={() => unmerge.mutate(Number(id), { onSuccess: onUndone })}
          >
            Undo merge
          </button>
        </div>
      ))}
      <Problem error={unmerge.error} />
    </>
  );
}
