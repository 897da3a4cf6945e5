import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, ZoomTransform } from "d3-zoom";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { recall, remember } from "../navigation/memory";
import { useSize } from "../ui/useSize";
import { useSpaceHeld } from "./useSpaceHeld";
import { compose, fit, type Rect, type View } from "./view";

interface Options {
  margin: number;
  /** Whether a plain drag pans. The other buttons and Space always do. */
  dragPans?: boolean;
  /** A name under which the zoom outlasts the component. */
  memory?: string;
}

export type Viewport = ReturnType<typeof useViewport>;

/** Pan and zoom over `content`, which starts fitted into `element`. */
export function useViewport(element: HTMLElement | null, content: Rect, options: Options) {
  const { margin, dragPans = false, memory } = options;
  const size = useSize(element);
  const panning = useSpaceHeld() || dragPans;
  const [zoomed, setZoomed] = useState<View>(zoomIdentity);
  const [behaviour] = useState(() => zoom<HTMLElement, unknown>().scaleExtent([0.5, 200]));
  const allows = useEffectEvent(
    (event: MouseEvent) => event.type === "wheel" || event.button > 0 || panning,
  );

  useEffect(() => {
    if (!element) return undefined;
    behaviour
      .filter((event: MouseEvent) => allows(event))
      .on("zoom", ({ transform }: D3ZoomEvent<HTMLElement, unknown>) => {
        setZoomed(transform);
        if (memory) remember(memory, transform);
      });
    const surface = select(element).call(behaviour).on("dblclick.zoom", null);
    surface.on("contextmenu.zoom", (event: Event) => event.preventDefault());
    const { k, x, y } = memory ? recall<View>(memory, zoomIdentity) : zoomIdentity;
    behaviour.transform(surface, new ZoomTransform(k, x, y));
    return () => void surface.on(".zoom", null);
  }, [element, behaviour, memory]);

  const view = useMemo(
    () => compose(zoomed, fit(content, size, margin)),
    [zoomed, content, size, margin],
  );
  return {
    size,
    view,
    panning,
    zoomBy: (factor: number) => element && behaviour.scaleBy(select(element), factor),
    reset: () => element && behaviour.transform(select(element), zoomIdentity),
  };
}
