import { useMemo } from "react";
import type { ObjectMap as Drawn } from "../api/review";
import { ClassName } from "../classes/ClassName";
import { classColour } from "../classes/colours";
import { Cutout } from "../images/Cutout";
import { GREY } from "../map/colours";
import { LassoMap } from "../map/LassoMap";
import type { Dot } from "../map/marks";
import { boundsOf, combine, enclosed } from "../map/picking";
import { PreviewNote } from "../map/Preview";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";
import { useFindMore } from "./useFindMore";

const LAYERS = {
  open: "unlabeled",
  accepted: "done",
  rejected: "skipped",
  unsure: "empty",
} as const;

interface Props {
  drawn: Drawn;
  after: boolean;
  selection: number[];
  onSelect: (ids: number[]) => void;
}

export function ObjectPoints({ drawn, after, selection, onSelect }: Props) {
  const finding = useFindMore();
  const places = after ? drawn.after! : drawn.before;
  const bounds = useMemo(() => boundsOf(places), [places]);
  const selected = useMemo(() => new Set(selection), [selection]);
  const dots = useMemo(
    () =>
      drawn.id.map((id, index): Dot => {
        const [verdict, classId] = [drawn.verdict[index]!, drawn.class_id[index]];
        const colour = classId && verdict !== "rejected" ? classColour(classId) : GREY;
        const [x, y] = [places.x[index]!, places.y[index]!];
        return { id, x, y, layer: LAYERS[verdict], colour, matches: true };
      }),
    [drawn, places],
  );

  function objectOf(id: number) {
    const index = drawn.id.indexOf(id);
    const [x1, y1, x2, y2] = drawn.box[index] as [number, number, number, number];
    const [image_id, class_id] = [drawn.image_id[index]!, drawn.class_id[index]];
    return { image_id, class_id, x1, y1, x2, y2, verdict: drawn.verdict[index] };
  }

  const picture = (id: number) => <Cutout imageId={objectOf(id).image_id} box={objectOf(id)} />;
  function preview({ id }: Dot) {
    const { class_id, verdict } = objectOf(id);
    return (
      <>
        <span className="picture">{picture(id)}</span>
        <span className="row">{class_id ? <ClassName id={class_id} /> : "other"}</span>
        <PreviewNote>{verdict}</PreviewNote>
      </>
    );
  }
  return (
    <>
      <LassoMap
        label={`Map of ${count(drawn.id.length, "object")}`}
        memory={`objects ${after} ${places.x[0]}`}
        bounds={bounds}
        dots={dots}
        selected={selected}
        onLasso={(outline, keys) => onSelect(combine(selection, enclosed(dots, outline), keys))}
        onPick={(id, keys) => onSelect(combine(selection, [id], keys))}
        onClear={() => onSelect([])}
        onOpen={(id) => onSelect([id])}
        onSimilar={(id) => finding.mutate(objectOf(id))}
        picture={picture}
        preview={preview}
      />
      <Problem error={finding.error} />
    </>
  );
}
