import { X } from "lucide-react";
import { IconButton } from "../ui/IconButton";
import { tell, useImageActions, useNotice } from "./actions";

export function Notice() {
  const { notice } = useNotice();
  const { undo } = useImageActions();
  if (!notice) return null;
  const { text, failed, changed = [] } = notice;
  return (
    <div className="list-notice row" role={failed ? "alert" : "status"}>
      <span className={failed ? "grow danger" : "grow"}>{text}</span>
      {changed.length > 0 && (
        <button disabled={undo.isPending} onClick={() => undo.mutate(changed)}>
          Undo
        </button>
      )}
      <IconButton icon={X} label="Dismiss" onClick={() => tell()} />
    </div>
  );
}
