import { MonitorX } from "lucide-react";
import { useCallback, useLayoutEffect, useState } from "react";
import { Empty } from "../ui/Empty";
import type { Size, View } from "../viewport/view";
import type { Marks } from "./marks";
import { createPainter, type Painter } from "./painter";

export function PointCanvas({ marks, view, size }: { marks: Marks; view: View; size: Size }) {
  const [paint, setPaint] = useState<Painter | null>();
  const attach = useCallback((canvas: HTMLCanvasElement) => {
    const start = () => {
      const painter = createPainter(canvas);
      setPaint(() => painter);
    };
    // Without this, a context that the system takes away never comes back.
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", start);
    start();
    return () => canvas.removeEventListener("webglcontextrestored", start);
  }, []);
  useLayoutEffect(() => paint?.(marks, view, size), [paint, marks, view, size]);

  return paint === null ? (
    <Empty icon={MonitorX} title="The map needs WebGL 2">
      Turn on graphics acceleration in the browser’s settings. Labeling works without it.
    </Empty>
  ) : (
    <canvas ref={attach} className="fill" />
  );
}
