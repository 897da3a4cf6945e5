import type { ReactNode } from "react";
import { useCrowdChange } from "../api/campaigns";
import { Dialog } from "../ui/Dialog";
import { Problem } from "../ui/Problem";

interface Props {
  /** The dialog's title, and its button's. */
  deed: string;
  act: () => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

export function Confirm({ deed, act, onClose, children }: Props) {
  const change = useCrowdChange(act);
  return (
    <Dialog title={`${deed}?`} onClose={onClose}>
      <p>{children}</p>
      <Problem error={change.error} />
      <button
        className="primary"
        disabled={change.isPending}
        onClick={() => change.mutate(undefined, { onSuccess: onClose })}
      >
        {deed}
      </button>
    </Dialog>
  );
}
