import { ImageOff } from "lucide-react";
import { type PointerEvent, useMemo, useState } from "react";
import { fileUrl } from "../api/client";
import { useClasses } from "../api/queries";
import { useConnection } from "../api/status";
import type { ImageCard } from "../api/types";
import { Empty } from "../ui/Empty";
import { useKeys } from "../ui/useKeys";
import { useViewport } from "../viewport/useViewport";
import { pointerAt, rectOnScreen, toContent } from "../viewport/view";
import { ZoomButtons } from "../viewport/ZoomButtons";
import { BoxShape } from "./BoxShape";
import { ClassPrompt } from "./ClassPrompt";
import { type Action, type Editing, type Grip, gripAt, selectedBox } from "./reducer";

const REACH = 7;

interface Props {
  card: ImageCard;
  editing: Editing;
  classId?: number;
  dispatch: (action: Action) => void;
  onClassify: (classId: number) => void;
  onVisible: () => void;
}

const cursorOf = (grip: Grip) =>
  grip === "draw" ? "crosshair" : grip === "move" ? "move" : `${grip}-resize`;

export function Stage({ card, editing, classId, dispatch, onClassify, onVisible }: Props) {
  const { id, width, height } = card;
  const { boxes, selected, drag, unnamed } = editing;
  const [surface, setSurface] = useState<HTMLElement | null>(null);
  const [grip, setGrip] = useState<Grip>("draw");
  const [retyping, setRetyping] = useState(false);
  const online = useConnection(({ problem }) => !problem);
  // A picture that failed while the server was away is tried again when it is back.
  const [failedWhile, setFailedWhile] = useState<boolean>();
  const failed = failedWhile === online;
  const frame = useMemo(() => ({ x1: 0, y1: 0, x2: width, y2: height }), [width, height]);
  const viewport = useViewport(surface, frame, { margin: 22 });
  const { view, panning } = viewport;
  const names = new Map(useClasses().map((known) => [known.id, known.name]));
  const reach = REACH / view.k;
  const at = (event: PointerEvent) => toContent(view, pointerAt(event));
  useKeys({ c: () => setRetyping(selected !== undefined) });

  function press(event: PointerEvent) {
    if (event.button !== 0 || panning || failed) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setRetyping(false);
    dispatch({ type: "press", at: at(event), reach, drawOnly: event.shiftKey });
  }

  function move(event: PointerEvent) {
    if (drag) dispatch({ type: "drag", to: at(event) });
    else setGrip(event.shiftKey ? "draw" : gripAt(editing, at(event), reach));
  }

  const drawn = drag?.grip === "draw" ? drag.rect : unnamed;
  const asked = unnamed ?? (retyping ? selectedBox(editing) : undefined);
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
        onPointerUp={() => dispatch({ type: "release", classId })}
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
            style={rectOnScreen(view, frame)}
            onLoad={onVisible}
            onError={() => setFailedWhile(online)}
          />
        )}
        {boxes.map((box, index) => (
          <BoxShape
            key={index}
            box={index === selected && drag?.rect && !drawn ? { ...box, ...drag.rect } : box}
            view={view}
            name={names.get(box.class_id)}
            selected={index === selected && !drawn}
          />
        ))}
        {drawn && <BoxShape box={{ ...drawn, class_id: classId ?? 1 }} view={view} />}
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
