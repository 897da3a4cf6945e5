import { Lock } from "lucide-react";
import type { Queue } from "../editor/useQueue";
import { once, useKeys } from "../ui/useKeys";
import { Picture } from "./Picture";
import "./people.css";

/** Stands in for the editor while someone else has the image. */
export function Taken({ id, queue }: { id: number; queue: Queue }) {
  useKeys({ enter: once(queue.advance), escape: queue.leave });
  return (
    <section className="suspect fill" aria-label="Image in use">
      <p className="row">
        <Lock /> <strong className="clip">{queue.holder} has this image open</strong>
      </p>
      <div className="canvas-area">
        <Picture id={id} />
      </div>
      <div className="row">
        <span className="grow muted">The editor opens here as soon as they leave it.</span>
        <button onClick={queue.leave}>{queue.leadsTo}</button>
        <button className="primary" onClick={queue.advance}>
          Next image <kbd aria-hidden>Enter</kbd>
        </button>
      </div>
    </section>
  );
}
