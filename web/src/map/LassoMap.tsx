import { Hand, Lasso } from "lucide-react";
import { type PointerEvent, type ReactNode, useMemo, useState } from "react";
import { IconButton } from "../ui/IconButton";
import { useKeys } from "../ui/useKeys";
import { useViewport } from "../viewport/useViewport";
import {
  distance,
  fit,
  type Point,
  pointerAt,
  toContent,
  toScreen,
  type View,
} from "../viewport/view";
import { ZoomButtons } from "../viewport/ZoomButtons";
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
  label: string;
  /** Every point, whether or not it is among the dots. */
  points: { id: number[]; x: number[]; y: number[] };
  dots: Dot[];
  /** The name under which the zoom is kept. */
  memory: string;
  selection: number[];
  /** A point that is pointed at elsewhere on the page. */
  highlight?: number;
  onSelect: (ids: number[]) => void;
  onOpen: (id: number) => void;
  onSimilar: (id: number) => void;
  /** What stands for a point from close up, and what shows beside the pointer. */
  picture: (id: number) => ReactNode;
  preview: (id: number) => ReactNode;
  underlay?: (view: View) => ReactNode;
}

/** Points on a plane, with zoom and a lasso. They may be images or objects. */
export function LassoMap(props: Props) {
  const { points, dots, memory, selection, highlight, onSelect, onOpen, onSimilar } = props;
  const [surface, setSurface] = useState<HTMLElement | null>(null);
  const [dragPans, setDragPans] = useState(false);
  const [lasso, setLasso] = useState<Point[]>();
  const [hovered, setHovered] = useState<number>();
  const bounds = useMemo(() => boundsOf(points), [points]);
  const selected = useMemo(() => new Set(selection), [selection]);
  const marks = useMemo(() => marksOf(dots, selected), [dots, selected]);
  const pickable = useMemo(() => dots.filter((dot) => dot.matches), [dots]);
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
        aria-label={props.label}
        style={{ cursor: panning ? "grab" : hovered === undefined ? "crosshair" : "pointer" }}
        onPointerDown={press}
        onPointerMove={move}
        onPointerUp={release}
        onPointerCancel={() => setLasso(undefined)}
        onPointerLeave={() => setHovered(undefined)}
      >
        {props.underlay?.(view)}
        <PointCanvas marks={marks} view={view} size={size} />
        <Pictures dots={pictures} view={view} selected={selected} picture={props.picture} />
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
        <Preview at={ring} gap={radius + 6} within={size}>
          {props.preview(hovered)}
        </Preview>
      )}
    </>
  );
}
