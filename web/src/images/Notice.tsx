import { X } from "lucide-react";
import { IconButton } from "../ui/IconButton";
import { TaskProgress } from "../ui/TaskProgress";
import { tell, useImageActions, useNotice } from "./actions";
import { unsweep, useSweeping } from "./sweeping";

export function Notice() {
  const { notice } = useNotice();
  const { undo } = useImageActions();
  const { step } = useSweeping();
  if (step) {
    const stop = () => useSweeping.setState({ stopped: true });
    return (
      <div className="list-notice">
        <TaskProgress task={{ isPending: true, step, stop }} doing="" />
      </div>
    );
  }
  if (!notice) return null;
  const { text, failed, changed = [], spans = [] } = notice;
  return (
    <div className="list-notice row" role={failed ? "alert" : "status"}>
      <span className={failed ? "grow danger" : "grow"}>{text}</span>
      {changed.length > 0 && (
        <button disabled={undo.isPending} onClick={() => undo.mutate(changed)}>
          Undo
        </button>
      )}
      {spans.length > 0 && <button onClick={() => void unsweep(spans)}>Undo</button>}
      <IconButton icon={X} label="Dismiss" onClick={() => tell()} />
    </div>
  );
}
