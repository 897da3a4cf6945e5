import { useQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { answer, api } from "../api/client";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { useClassChange } from "./useClassChange";

/** The deleted classes, each with its way back. */
export function Deleted() {
  const { data = {} } = useQuery({
    queryKey: ["classes", "deleted"],
    queryFn: () => answer(api.GET("/api/classes/deleted")),
  });
  const restore = useClassChange((class_id: number) =>
    answer(api.POST("/api/classes/{class_id}/restore", { params: { path: { class_id } } })),
  );
  const deleted = Object.entries(data);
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
