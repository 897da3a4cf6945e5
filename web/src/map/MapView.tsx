import { Hand, Lasso } from "lucide-react";
import { type PointerEvent, useMemo, useState } from "react";
import type { MapPoints } from "../api/types";
import { count } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { useViewport } from "../viewport/useViewport";
import { distance, type Point, pointerAt, toContent, toScreen } from "../viewport/view";
import { ZoomButtons } from "../viewport/ZoomButtons";
import { Legend } from "./Legend";
import { marksOf } from "./marks";
import { boundsOf, combine, enclosed, nearest, placeOf } from "./picking";
import { PointCanvas } from "./PointCanvas";
import { Preview } from "./Preview";
import "./map.css";

const REACH = 12;
const CLICK_SLOP = 5;

interface Props {
  points: MapPoints;
  selection: number[];
  /** An image that is pointed at elsewhere on the page. */
  highlight?: number;
  onSelect: (ids: number[]) => void;
  onOpen: (id: number) => void;
}

export function MapView({ points, selection, highlight, onSelect, onOpen }: Props) {
  const [surface, setSurface] = useState<HTMLElement | null>(null);
  const [dragPans, setDragPans] = useState(false);
  const [lasso, setLasso] = useState<Point[]>();
  const [hovered, setHovered] = useState<number>();
  const bounds = useMemo(() => boundsOf(points), [points]);
  const marks = useMemo(() => marksOf(points, new Set(selection)), [points, selection]);
  const viewport = useViewport(surface, bounds, { margin: 64, dragPans, memory: "map" });
  const { view, size, panning } = viewport;

  const under = (event: PointerEvent) =>
    nearest(points, toContent(view, pointerAt(event)), REACH / view.k);

  function press(event: PointerEvent) {
    setHovered(undefined);
    if (event.button !== 0 || panning) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setLasso([pointerAt(event)]);
  }

  function move(event: PointerEvent) {
    const at = pointerAt(event);
    if (lasso) setLasso((path) => path && [...path, at]);
    else if (!event.buttons) setHovered(under(event));
  }

  function release(event: PointerEvent) {
    if (!lasso) return;
    setLasso(undefined);
    if (lasso.some((corner) => distance(corner, lasso[0]!) > CLICK_SLOP)) {
      const outline = [...lasso, pointerAt(event)].map((corner) => toContent(view, corner));
      return onSelect(combine(selection, enclosed(points, outline), event));
    }
    const id = under(event);
    if (id === undefined) {
      if (selection.length) onSelect([]);
    } else if (event.shiftKey || event.altKey) onSelect(combine(selection, [id], event));
    else onOpen(id);
  }

  const ringed = points.id.indexOf(hovered ?? highlight ?? -1);
  const ring = ringed < 0 ? undefined : toScreen(view, placeOf(points, ringed));
  return (
    <>
      <div
        ref={setSurface}
        className="fill surface"
        role="application"
        aria-label={`Map of ${count(points.id.length, "image")}`}
        style={{ cursor: panning ? "grab" : hovered === undefined ? "crosshair" : "pointer" }}
        onPointerDown={press}
        onPointerMove={move}
        onPointerUp={release}
        onPointerCancel={() => setLasso(undefined)}
        onPointerLeave={() => setHovered(undefined)}
      >
        <PointCanvas marks={marks} view={view} size={size} />
        <svg className="fill">
          {lasso && <polygon className="lasso" points={lasso.join(" ")} />}
          {ring && <circle className="ring" cx={ring[0]} cy={ring[1]} r={REACH} />}
        </svg>
      </div>
      <p className="map-hint muted">
        Similar images lie close together.{" "}
        {dragPans ? "Drag to pan" : "Drag around some to select them"}.
      </p>
      <div className="tools floating">
        <IconButton
          icon={Lasso}
          label="Lasso (Shift adds, Alt removes)"
          aria-pressed={!dragPans}
          onClick={() => setDragPans(false)}
        />
        <IconButton
          icon={Hand}
          label="Pan (or hold Space)"
          aria-pressed={dragPans}
          onClick={() => setDragPans(true)}
        />
        <ZoomButtons viewport={viewport} />
      </div>
      <Legend points={points} />
      {hovered !== undefined && ring && <Preview id={hovered} at={ring} within={size} />}
    </>
  );
}
