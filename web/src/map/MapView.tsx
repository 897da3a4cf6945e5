import { Hand, Lasso } from "lucide-react";
import { type PointerEvent, useMemo, useState } from "react";
import type { MapPoints } from "../api/types";
import type { Heat } from "../api/atlas";
import { count } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { useKeys } from "../ui/useKeys";
import { useViewport } from "../viewport/useViewport";
import { distance, fit, type Point, pointerAt, toContent, toScreen } from "../viewport/view";
import { ZoomButtons } from "../viewport/ZoomButtons";
import { HeatLayer } from "./HeatLayer";
import { type Dot, marksOf } from "./marks";
import { boundsOf, combine, covering, enclosed, nearest } from "./picking";
import { PICTURE_SIDE, Pictures, picturesIn } from "./Pictures";
import { PointCanvas } from "./PointCanvas";
import { Preview } from "./Preview";
import "./map.css";

const REACH = 12;
const CLICK_SLOP = 5;
const MARGIN = 64;
const ZOOM_FOR_PICTURES = 2;

interface Props {
  points: MapPoints;
  dots: Dot[];
  heat?: Heat | null;
  selection: number[];
  /** An image that is pointed at elsewhere on the page. */
  highlight?: number;
  onSelect: (ids: number[]) => void;
  onOpen: (id: number) => void;
  onSimilar: (id: number) => void;
}

export function MapView(props: Props) {
  const { points, dots, heat, selection, highlight, onSelect, onOpen, onSimilar } = props;
  const [surface, setSurface] = useState<HTMLElement | null>(null);
  const [dragPans, setDragPans] = useState(false);
  const [lasso, setLasso] = useState<Point[]>();
  const [hovered, setHovered] = useState<number>();
  const bounds = useMemo(() => boundsOf(points), [points]);
  const selected = useMemo(() => new Set(selection), [selection]);
  const marks = useMemo(() => marksOf(dots, selected), [dots, selected]);
  const pickable = useMemo(() => dots.filter((dot) => dot.matches), [dots]);
  // Another layout starts unzoomed: the old spot means nothing in it.
  const memory = `map ${JSON.stringify(points.layout)}`;
  const viewport = useViewport(surface, bounds, { margin: MARGIN, dragPans, memory });
  const { view, size, panning } = viewport;
  const close = view.k >= ZOOM_FOR_PICTURES * fit(bounds, size, MARGIN).k;
  const pictures = useMemo(
    () => (close ? picturesIn(pickable, view, size) : []),
    [close, pickable, view, size],
  );
  useKeys({ m: () => hovered !== undefined && onSimilar(hovered) });

  function under(event: PointerEvent) {
    const at = toContent(view, pointerAt(event));
    const picture = covering(pictures, at, PICTURE_SIDE / view.k);
    return picture?.id ?? nearest(pickable, at, REACH / view.k);
  }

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
      return onSelect(combine(selection, enclosed(pickable, outline), event));
    }
    const id = under(event);
    if (id === undefined) {
      if (selection.length) onSelect([]);
    } else if (event.shiftKey || event.altKey) onSelect(combine(selection, [id], event));
    else onOpen(id);
  }

  const ringed = points.id.indexOf(hovered ?? highlight ?? -1);
  const ring = ringed < 0 ? undefined : toScreen(view, [points.x[ringed]!, points.y[ringed]!]);
  const radius = pictures.some(({ id }) => id === points.id[ringed]) ? PICTURE_SIDE / 2 + 3 : REACH;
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
        {heat && <HeatLayer heat={heat} view={view} />}
        <PointCanvas marks={marks} view={view} size={size} />
        <Pictures dots={pictures} view={view} selected={selected} />
        <svg className="fill" aria-hidden>
          {lasso && <polygon className="lasso" points={lasso.join(" ")} />}
          {ring && (
            <rect
              className="ring"
              x={ring[0] - radius}
              y={ring[1] - radius}
              width={2 * radius}
              height={2 * radius}
              rx={REACH}
            />
          )}
        </svg>
      </div>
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
      {hovered !== undefined && ring && (
        <Preview
          id={hovered}
          confidence={points.confidence[ringed]}
          at={ring}
          gap={radius + 6}
          within={size}
        />
      )}
    </>
  );
}
