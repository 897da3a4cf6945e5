import { memo, useMemo } from "react";
import { useClasses } from "../api/queries";
import type { Rect, View } from "../viewport/view";
import { BoxShape } from "./BoxShape";
import { type Editing, type Press, selectedBox } from "./editing";
import { around } from "./geometry";
import { aim, type Pen } from "./pointer";
import { usePreferences } from "./preferences";
import { useLayoutScale } from "./useLayoutScale";

interface Props {
  editing: Editing;
  view: View;
  pen: Pen;
  /** What a press would be, where the pointer is now. */
  hover?: Press;
}

/** Two layers, so that a move of the pointer repaints one box and not hundreds. */
export function Boxes({ editing, view, pen, hover }: Props) {
  const { image, boxes, shown, selected, drag, points, unnamed } = editing;
  const classes = useClasses();
  const names = useMemo(() => new Map(classes.map(({ id, name }) => [id, name])), [classes]);
  const named = usePreferences((preferences) => preferences.names);
  const laidOut = useLayoutScale(view.k, shown.length);
  const layer = { translate: `${view.x}px ${view.y}px` };

  const drawing = drag?.grip === "draw" ? drag.rect : undefined;
  const outlined = points && around(hover ? [...points, hover.at] : points, image);
  const drawn = drawing ?? unnamed ?? outlined;
  const aims = hover && pen.tool === "snap" && !drag?.rect && !unnamed;
  const { index, options } = aims ? aim(editing, hover, pen) : { index: undefined, options: [] };
  const aimed = index === selected ? undefined : boxes[index ?? -1];
  const held = selectedBox(editing);
  const next = (rect: Rect) => ({ ...rect, class_id: pen.classId ?? 1 });
  return (
    <>
      <div className="layer" style={{ ...layer, scale: view.k / laidOut }}>
        <Resting
          boxes={boxes}
          shown={shown}
          selected={selected}
          scale={laidOut}
          names={named ? names : undefined}
        />
      </div>
      <div className="layer" style={layer}>
        {aimed && (
          <BoxShape box={aimed} scale={view.k} name={names.get(aimed.class_id)} look="aimed" />
        )}
        {options[0] && <BoxShape box={next(options[0])} scale={view.k} look="offered" />}
        {held && (
          <BoxShape
            box={drawing ? held : { ...held, ...drag?.rect }}
            scale={view.k}
            name={names.get(held.class_id)}
            look={drawing ? undefined : "selected"}
          />
        )}
        {drawn && <BoxShape box={next(drawn)} scale={view.k} />}
        {points?.map(([x, y], place) => (
          <span key={place} className="handle" style={{ left: x * view.k, top: y * view.k }} />
        ))}
      </div>
    </>
  );
}

type RestingProps = Pick<Editing, "boxes" | "shown" | "selected"> & {
  scale: number;
  names?: Map<number, string>;
};

const Resting = memo(function Resting({ boxes, shown, selected, scale, names }: RestingProps) {
  return shown
    .filter((index) => index !== selected)
    .map((index) => {
      const box = boxes[index]!;
      return <BoxShape key={index} box={box} scale={scale} name={names?.get(box.class_id)} />;
    });
});
