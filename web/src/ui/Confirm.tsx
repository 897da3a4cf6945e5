import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Dialog } from "./Dialog";
import { Problem } from "./Problem";

interface Props {
  /** On the button that asks, and on the one that does it. */
  action: string;
  question: string;
  run: () => Promise<unknown>;
  /** With one, the button that asks has a border. */
  icon?: ReactNode;
  children: ReactNode;
}

export function Confirm({ action, question, run, icon, children }: Props) {
  const [asking, setAsking] = useState(false);
  const change = useMutation({ mutationFn: run });
  function close() {
    setAsking(false);
    change.reset();
  }
  return (
    <>
      <button
        className={icon ? undefined : "quiet"}
        title={question}
        onClick={() => setAsking(true)}
      >
        {icon} {action}
      </button>
      {asking && (
        <Dialog title={question} onClose={close}>
          <p>{children}</p>
          <Problem error={change.error} />
          <div className="row">
            <span className="grow" />
            <button onClick={close}>Cancel</button>
            <button
              className="primary"
              disabled={change.isPending}
              onClick={() => change.mutate(undefined, { onSuccess: close })}
            >
              {action}
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
