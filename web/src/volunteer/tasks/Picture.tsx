import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { type PointerEvent, type ReactNode, useRef, useState, type WheelEvent } from "react";
import { IconButton } from "../../ui/IconButton";
import { useSize } from "../../ui/useSize";
import {
  compose,
  distance,
  fit,
  type Point,
  pointerAt,
  type Rect,
  rectOnScreen,
  type Size,
  toContent,
  type View,
} from "../../viewport/view";
import { closeUp, pinched, WHOLE, zoomed } from "./zoom";

/** How far from its aim a finger and a mouse may land, in pixels of the screen. */
const REACH = { touch: 18, mouse: 8 };
const MARGIN = 10;
const STEP = 1.6;

/** Where a pointer went down and where it is, in pixels of the image. */
export interface Stroke {
  from: Point;
  to: Point;
  reach: number;
}

interface Props {
  src: string;
  image: Size;
  /** The part to start zoomed in on. */
  focus?: Rect;
  onTap?: (stroke: Stroke) => void;
  /** With these, one finger draws and two pan. Without them, one finger pans too. */
  drawing?: { move: (stroke?: Stroke) => void; end: (stroke: Stroke) => void };
  tools?: ReactNode;
  children: (view: View) => ReactNode;
}

export function Picture({ src, image, focus, onTap, drawing, tools, children }: Props) {
  const [surface, setSurface] = useState<HTMLElement | null>(null);
  const frame = useSize(surface);
  const [chosen, setZoom] = useState<View>();
  const fingers = useRef(new Map<number, Point>());
  const press = useRef<{ at: Point; dragged: boolean; pans: boolean }>(undefined);

  const whole = { x1: 0, y1: 0, x2: image.width, y2: image.height };
  const fitted = fit(whole, frame, MARGIN);
  const first = focus ? closeUp(rectOnScreen(fitted, focus), frame) : WHOLE;
  const view = compose(chosen ?? first, fitted);
  // Both fingers can move before the next render, so each step builds on the latest zoom.
  const change = (step: (zoom: View) => View) => setZoom((zoom) => step(zoom ?? first));
  const centre: Point = [frame.width / 2, frame.height / 2];
  const zoomBy = (factor: number, at = centre) =>
    change((zoom) => zoomed(zoom, factor, at, at, frame));

  const reachOf = (event: PointerEvent) => REACH[event.pointerType === "touch" ? "touch" : "mouse"];
  const strokeOf = (from: Point, event: PointerEvent): Stroke => ({
    from: toContent(view, from),
    to: toContent(view, pointerAt(event)),
    reach: reachOf(event) / view.k,
  });

  function abandon() {
    press.current = undefined;
    drawing?.move();
  }

  function down(event: PointerEvent) {
    event.currentTarget.setPointerCapture(event.pointerId);
    const at = pointerAt(event);
    fingers.current.set(event.pointerId, at);
    if (fingers.current.size > 1) abandon();
    else press.current = { at, dragged: event.button > 0, pans: !drawing || event.button > 0 };
  }

  function move(event: PointerEvent) {
    const [from, to] = [fingers.current.get(event.pointerId), pointerAt(event)];
    if (!from) return;
    fingers.current.set(event.pointerId, to);
    const other = [...fingers.current].find(([id]) => id !== event.pointerId)?.[1];
    const pressed = press.current;
    if (other) return change((zoom) => pinched(zoom, other, from, to, frame));
    if (!pressed) return;
    pressed.dragged ||= distance(pressed.at, to) > reachOf(event) / 2;
    if (!pressed.dragged) return;
    if (pressed.pans) change((zoom) => zoomed(zoom, 1, from, to, frame));
    else drawing?.move(strokeOf(pressed.at, event));
  }

  function up(event: PointerEvent) {
    fingers.current.delete(event.pointerId);
    const pressed = event.type === "pointerup" ? press.current : undefined;
    abandon();
    if (!pressed) return;
    if (!pressed.dragged) onTap?.(strokeOf(pressed.at, event));
    else if (!pressed.pans) drawing?.end(strokeOf(pressed.at, event));
  }

  // In a frame on someone else's page, the wheel belongs to that page.
  const wheel = (event: WheelEvent) =>
    window.parent === window && zoomBy(2 ** (-event.deltaY / 300), pointerAt(event));

  return (
    <div className="canvas-area task-picture">
      <div
        ref={setSurface}
        className="fill surface"
        style={{ cursor: drawing ? "crosshair" : onTap ? "pointer" : "grab" }}
        onPointerDown={down}
        onPointerMove={move}
        onPointerUp={up}
        onPointerCancel={up}
        onWheel={wheel}
        onContextMenu={(event) => event.preventDefault()}
      >
        {frame.width > 0 && (
          <>
            <img src={src} alt="What the question is about" style={placed(view, whole)} />
            {children(view)}
          </>
        )}
      </div>
      <div className="tools floating">
        {tools}
        <IconButton icon={ZoomIn} label="Zoom in" onClick={() => zoomBy(STEP)} />
        <IconButton icon={ZoomOut} label="Zoom out" onClick={() => zoomBy(1 / STEP)} />
        <IconButton icon={Maximize} label="Whole picture" onClick={() => setZoom(WHOLE)} />
      </div>
    </div>
  );
}

/** The style that puts an element over a part of the image. */
export function placed(view: View, rect: Rect) {
  const { left, top, width, height } = rectOnScreen(view, rect);
  return { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` };
}
