import { Undo2 } from "lucide-react";
import { useClasses } from "../api/queries";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { useRestorable, useRestore } from "./deletion";

/** The deleted classes, each with its way back. */
export function Deleted() {
  const inUse = new Set(useClasses().map(({ id }) => String(id)));
  const deleted = Object.entries(useRestorable()).filter(([id]) => !inUse.has(id));
  const restore = useRestore();
  if (!deleted.length) return null;
  return (
    <details>
      <summary className="muted">Deleted ({deleted.length})</summary>
      {deleted.map(([id, name]) => (
        <div key={id} className="row">
          <span className="grow clip muted">{name}</span>
          <IconButton
            icon={Undo2}
            label={`Restore ${name}`}
            disabled={restore.isPending}
            onClick={() => restore.mutate(Number(id))}
          />
        </div>
      ))}
      <Problem error={restore.error} />
    </details>
  );
}
