import type { ReactNode } from "react";
import type { Heat } from "../api/atlas";
import { count, number, percent } from "../ui/format";

interface Props {
  /** How many points stand for `all` the images in view. */
  shown: number;
  all: number;
  heat?: Heat | null;
  children: ReactNode;
}

const share = (part: number) => (part < 0.01 ? "under 1%" : percent(Math.min(part, 0.99)));

/** Says how much of the pool the picture rests on, where that is not all of it. */
export function Basis({ shown, all, heat, children }: Props) {
  return (
    <div className="basis muted">
      {children}
      {shown < all && (
        <p>A sample of {count(all, "image")}. Zoom in for more; a lasso selects them all.</p>
      )}
      {heat && heat.images < heat.pool && (
        <p>
          The heat map rests on {number(heat.images)} of {count(heat.pool, "image")} (
          {share(heat.images / heat.pool)}).
        </p>
      )}
    </div>
  );
}
