import { Hand, Lasso } from "lucide-react";
import {
  type PointerEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useMemo,
  useState,
} from "react";
import { IconButton } from "../ui/IconButton";
import { useKeys } from "../ui/useKeys";
import { useViewport } from "../viewport/useViewport";
import {
  distance,
  fit,
  type Point,
  pointerAt,
  type Rect,
  type Size,
  toContent,
  toScreen,
  type View,
} from "../viewport/view";
import { ZoomButtons } from "../viewport/ZoomButtons";
import { type Dot, marksOf } from "./marks";
import { covering, type Keys, nearest, type Place, placeOf } from "./picking";
import { PICTURE_SIDE, Pictures, picturesIn } from "./Pictures";
import { PointCanvas } from "./PointCanvas";
import { Preview } from "./Preview";
import "./map.css";

const REACH = 12;
const CLICK_SLOP = 5;
const MARGIN = 64;
const ZOOM_FOR_PICTURES = 2;
const REST_MS = 120;

interface Props {
  label: string;
  /** Of every point, whether or not it is among the dots. */
  bounds: Rect;
  dots: Dot[];
  /** How many of the dots are in view, if not all. */
  crowd?: number;
  /** The dots in view are only a sample. */
  sampled?: boolean;
  /** The name under which the zoom is kept. */
  memory: string;
  selected: ReadonlySet<number>;
  /** A point that is pointed at elsewhere on the page. */
  highlight?: Place;
  onLasso: (outline: Point[], keys: Keys) => void;
  /** A click on a point with Shift or Alt. */
  onPick: (id: number, keys: Keys) => void;
  onClear: () => void;
  /** The view has come to rest. */
  onView?: (view: View, size: Size) => void;
  onOpen: (id: number) => void;
  onSimilar: (id: number) => void;
  /** What stands for a point from close up, and what shows beside the pointer. */
  picture: (id: number) => ReactNode;
  preview: (dot: Dot) => ReactNode;
  underlay?: (view: View) => ReactNode;
}

/** Points on a plane, with zoom and a lasso. They may be images or objects. */
export function LassoMap(props: Props) {
  const { bounds, dots, crowd = dots.length, memory, selected, onOpen, onSimilar } = props;
  const [surface, setSurface] = useState<HTMLElement | null>(null);
  const [dragPans, setDragPans] = useState(false);
  const [lasso, setLasso] = useState<Point[]>();
  const [hovered, setHovered] = useState<number>();
  const marks = useMemo(() => marksOf(dots, selected, crowd), [dots, selected, crowd]);
  const pickable = useMemo(() => dots.filter((dot) => dot.matches), [dots]);
  const viewport = useViewport(surface, bounds, { margin: MARGIN, dragPans, memory });
  const { view, size, panning } = viewport;
  const close = !props.sampled && view.k >= ZOOM_FOR_PICTURES * fit(bounds, size, MARGIN).k;
  const pictures = useMemo(
    () => (close ? picturesIn(pickable, view, size) : []),
    [close, pickable, view, size],
  );
  const rest = useEffectEvent((at: View, within: Size) => props.onView?.(at, within));
  useEffect(() => {
    const timer = setTimeout(() => rest(view, size), REST_MS);
    return () => clearTimeout(timer);
  }, [view, size]);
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
      return props.onLasso(outline, event);
    }
    const id = under(event);
    if (id === undefined) {
      if (selected.size) props.onClear();
    } else if (event.shiftKey || event.altKey) props.onPick(id, event);
    else onOpen(id);
  }

  const pointed = useMemo(() => dots.find(({ id }) => id === hovered), [dots, hovered]);
  const ringed = pointed ?? props.highlight;
  const ring = ringed && toScreen(view, placeOf(ringed));
  const radius = pictures.some(({ id }) => id === ringed?.id) ? PICTURE_SIDE / 2 + 3 : REACH;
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
      {pointed && ring && (
        <Preview at={ring} gap={radius + 6} within={size}>
          {props.preview(pointed)}
        </Preview>
      )}
    </>
  );
}
