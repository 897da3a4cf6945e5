import { Undo2 } from "lucide-react";
import type { LabelClass } from "../api/types";
import { Problem } from "../ui/Problem";
import { DeleteClass } from "./DeleteClass";
import { useRestore } from "./deletion";

/** The two ways on for a class that is between in use and deleted. */
export function PartlyDeleted({ item }: { item: LabelClass }) {
  const restore = useRestore();
  return (
    <div className="partly-deleted stack tight">
      <p>
        <strong>Partly deleted.</strong> Deleting or restoring this class has not finished, so some
        images may lack its boxes.
      </p>
      <button disabled={restore.isPending} onClick={() => restore.mutate(item.id)}>
        <Undo2 /> Restore its boxes
      </button>
      <DeleteClass item={item} action="Finish deleting" />
      <Problem error={restore.error} />
    </div>
  );
}
