import { Users } from "lucide-react";
import { useState } from "react";
import { useMe } from "../api/me";
import { useImageHistory } from "../api/together";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { Events } from "./Events";

const TITLE = "Who worked on this image";

export function ImageHistory({ id }: { id: number }) {
  const [open, setOpen] = useState(false);
  if (!useMe().team) return null;
  return (
    <>
      <IconButton icon={Users} label={TITLE} onClick={() => setOpen(true)} />
      {open && (
        <Dialog title={TITLE} onClose={() => setOpen(false)}>
          <Listing id={id} />
        </Dialog>
      )}
    </>
  );
}

function Listing({ id }: { id: number }) {
  const { data, error } = useImageHistory(id);
  if (error) return <Problem error={error} />;
  if (data?.events.length) return <Events events={data.events} />;
  return <p className="muted">{data ? "Nobody, so far." : "Loading…"}</p>;
}
