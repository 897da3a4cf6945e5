import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { IconButton } from "../ui/IconButton";
import { useKeys } from "../ui/useKeys";
import type { Viewport } from "./useViewport";

const STEP = 1.5;

export function ZoomButtons({ viewport: { zoomBy, reset } }: { viewport: Viewport }) {
  const zoomIn = () => zoomBy(STEP);
  const zoomOut = () => zoomBy(1 / STEP);
  useKeys({ "+": zoomIn, "=": zoomIn, "-": zoomOut, "0": reset });
  return (
    <>
      <IconButton icon={ZoomIn} label="Zoom in (+)" onClick={zoomIn} />
      <IconButton icon={ZoomOut} label="Zoom out (-)" onClick={zoomOut} />
      <IconButton icon={Maximize} label="Fit (0)" onClick={reset} />
    </>
  );
}
