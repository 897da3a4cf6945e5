import { CircleHelp } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { Schemas } from "../../api/types";
import { Dialog } from "../../ui/Dialog";
import { IconButton } from "../../ui/IconButton";

export type Welcome = Schemas["Welcome"];

export function Header({ welcome, children }: { welcome: Welcome; children?: ReactNode }) {
  const [helping, setHelping] = useState(false);
  useEffect(() => void (document.title = welcome.title), [welcome]);
  return (
    <header className="open-bar row">
      <h1 className="grow clip">{welcome.title}</h1>
      {children}
      <IconButton icon={CircleHelp} label="Instructions" onClick={() => setHelping(true)} />
      {helping && (
        <Dialog title={welcome.title} onClose={() => setHelping(false)}>
          <Instructions {...welcome} />
        </Dialog>
      )}
    </header>
  );
}

export function Instructions({ instructions }: Welcome) {
  return (
    <>
      {instructions && <p className="report instructions">{instructions}</p>}
      <p className="muted">
        Your answers teach a computer to find things in pictures. Several people get each question,
        so a slip does no harm. Pinch to zoom, and stop whenever you like.
      </p>
    </>
  );
}
