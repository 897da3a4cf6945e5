import { ImageOff } from "lucide-react";
import { type PointerEvent, useMemo, useState } from "react";
import { fileUrl } from "../api/client";
import { useConnection } from "../api/status";
import type { ImageCard } from "../api/types";
import { Empty } from "../ui/Empty";
import { useKeys } from "../ui/useKeys";
import { useViewport } from "../viewport/useViewport";
import { type Point, pointerAt, rectOnScreen, toContent } from "../viewport/view";
import { ZoomButtons } from "../viewport/ZoomButtons";
import { Boxes } from "./Boxes";
import { ClassPrompt } from "./ClassPrompt";
import { type Editing, type Grip, type Press, selectedBox } from "./editing";
import { aim, gripAt, type Pen } from "./pointer";
import { usePreferences } from "./preferences";
import type { Dispatch } from "./reducer";

const REACH = 7;
/** From this zoom on, pixels are shown as squares, so that an edge can be put between two. */
const PIXELATED = 6;

interface Props {
  card: ImageCard;
  editing: Editing;
  pen: Pen;
  dispatch: Dispatch;
  onClassify: (classId: number) => void;
  onVisible: () => void;
}

const cursorOf = (grip: Grip) =>
  grip === "draw" ? "crosshair" : grip === "move" ? "move" : `${grip}-resize`;

export function Stage({ card, editing, pen, dispatch, onClassify, onVisible }: Props) {
  const { id, width, height } = card;
  const { selected, drag, unnamed } = editing;
  const { crosshair, brightness, contrast } = usePreferences();
  const [surface, setSurface] = useState<HTMLElement | null>(null);
  const [pointer, setPointer] = useState<{ place: Point; shift: boolean }>();
  const [retyping, setRetyping] = useState(false);
  const online = useConnection(({ problem }) => !problem);
  // A picture that failed while the server was away is tried again when it is back.
  const [failedWhile, setFailedWhile] = useState<boolean>();
  const failed = failedWhile === online;
  const frame = useMemo(() => ({ x1: 0, y1: 0, x2: width, y2: height }), [width, height]);
  const viewport = useViewport(surface, frame, { margin: 22 });
  const { view, panning } = viewport;

  const pressAt = (place: Point, drawOnly: boolean): Press => ({
    at: toContent(view, place),
    reach: REACH / view.k,
    drawOnly,
  });

  function press(event: PointerEvent) {
    if (event.button !== 0 || panning || failed) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setRetyping(false);
    dispatch({ type: "press", ...pressAt(pointerAt(event), event.shiftKey) });
  }

  function move(event: PointerEvent) {
    const place = pointerAt(event);
    setPointer({ place, shift: event.shiftKey });
    dispatch({ type: "drag", to: toContent(view, place) });
  }

  const hover = pointer && !panning && !failed ? pressAt(pointer.place, pointer.shift) : undefined;

  function removeAimed({ repeat }: KeyboardEvent) {
    if (hover && !repeat && pen.tool === "snap")
      dispatch({ type: "remove", index: aim(editing, hover, pen).index });
  }

  useKeys(
    selected === undefined
      ? { delete: removeAimed, backspace: removeAimed }
      : { c: () => setRetyping(true) },
  );

  const grip = drag?.grip ?? (hover ? gripAt(editing, hover) : "draw");
  const asked = unnamed ?? (retyping ? selectedBox(editing) : undefined);
  const adjusted = brightness !== 1 || contrast !== 1;
  return (
    <div className="canvas-area stage">
      <div
        ref={setSurface}
        className="fill surface"
        role="application"
        aria-label="Box editor"
        style={{ cursor: panning ? "grab" : cursorOf(grip) }}
        onPointerDown={press}
        onPointerMove={move}
        onPointerUp={() => dispatch({ type: "release", pen })}
        onPointerLeave={() => setPointer(undefined)}
        onPointerCancel={() => dispatch({ type: "cancel" })}
      >
        {failed ? (
          <Empty icon={ImageOff} title="Can’t show this image">
            {card.problem ?? "Its file was moved, or the server is away."}
          </Empty>
        ) : (
          <img
            src={fileUrl(id)}
            alt={card.name}
            decoding="sync"
            style={{
              ...rectOnScreen(view, frame),
              filter: adjusted ? `brightness(${brightness}) contrast(${contrast})` : undefined,
              imageRendering: view.k >= PIXELATED ? "pixelated" : undefined,
            }}
            onLoad={onVisible}
            onError={() => setFailedWhile(online)}
          />
        )}
        <Boxes editing={editing} view={view} pen={pen} hover={hover} />
        {crosshair && pointer && hover && grip === "draw" && (
          <>
            <div className="hair upright" style={{ translate: `${pointer.place[0]}px 0` }} />
            <div className="hair level" style={{ translate: `0 ${pointer.place[1]}px` }} />
          </>
        )}
      </div>
      <div className="tools floating">
        <ZoomButtons viewport={viewport} />
      </div>
      {asked && (
        <ClassPrompt
          rect={asked}
          viewport={viewport}
          onNamed={(named) => {
            setRetyping(false);
            onClassify(named);
          }}
          onCancel={() => (unnamed ? dispatch({ type: "cancel" }) : setRetyping(false))}
        />
      )}
    </div>
  );
}
