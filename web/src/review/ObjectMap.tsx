import { useMutation } from "@tanstack/react-query";
import { ChartScatter, Lasso, RefreshCw, TriangleAlert } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { answer, api } from "../api/client";
import { type ObjectMap as Drawn, useObjectMap } from "../api/review";
import { useStatus } from "../api/status";
import { ClassName } from "../classes/ClassName";
import { classColour } from "../classes/colours";
import { Cutout } from "../images/Cutout";
import { GREY } from "../map/colours";
import { LassoMap } from "../map/LassoMap";
import type { Dot } from "../map/marks";
import { boundsOf, combine, enclosed } from "../map/picking";
import { PreviewNote } from "../map/Preview";
import { Empty } from "../ui/Empty";
import { count, number } from "../ui/format";
import { Problem } from "../ui/Problem";
import { ObjectGrid } from "./ObjectGrid";
import { useFindMore } from "./useFindMore";

const LAYERS = {
  open: "unlabeled",
  accepted: "done",
  rejected: "skipped",
  unsure: "empty",
} as const;

/** The map of objects, and beside it the grid of those in the lasso. */
export function ObjectMap() {
  const { data, error } = useObjectMap();
  const job = useStatus().jobs.find(({ kind }) => kind === "object-map");
  const [projected, setProjected] = useState(false);
  const [ids, setIds] = useState<number[]>([]);
  const draw = useMutation({ mutationFn: () => answer(api.POST("/api/review/map")) });
  const { mutate } = draw;
  const missing = data === null || (data?.id.length === 0 && data.unplaced > 0);
  useEffect(() => {
    if (missing) mutate();
  }, [missing, mutate]);

  const drawing = job && job.state !== "failed";
  const after = projected && !!data?.after;
  const problem = error?.message ?? draw.error?.message ?? job?.error;
  return (
    <div className="object-map">
      <section className="sheet" aria-label="Object map">
        <div className="sheet-bar row">
          <button className="quiet" aria-pressed={!after} onClick={() => setProjected(false)}>
            Before the projector
          </button>
          <button
            className="quiet"
            aria-pressed={after}
            disabled={!data?.after}
            title={data?.after ? undefined : "Judge objects of two kinds, then draw again."}
            onClick={() => setProjected(true)}
          >
            After
          </button>
          <span className="grow" />
          <button disabled={drawing} onClick={() => mutate()}>
            <RefreshCw className={drawing ? "spin" : undefined} />
            {data?.unplaced ? `Draw with ${number(data.unplaced)} new` : "Draw again"}
          </button>
        </div>
        <div className="canvas-area">
          {data?.id.length ? (
            <Points drawn={data} after={after} selection={ids} onSelect={setIds} />
          ) : problem ? (
            <Empty icon={TriangleAlert} title="Can’t draw the map">
              {problem}
            </Empty>
          ) : data && !missing ? (
            <Empty icon={ChartScatter} title="No objects to show yet" />
          ) : (
            <Empty title="Drawing the map">{job?.step}</Empty>
          )}
        </div>
        <p className="sheet-bar sheet-actions row muted">
          ◆ open &emsp; ● accepted &emsp; ✕ rejected &emsp; Colours are classes; grey is other.
        </p>
      </section>
      <ObjectGrid key={ids.join()} query={{ ids }} heading={<h2>In the lasso</h2>}>
        <Empty
          icon={Lasso}
          title={ids.length ? "No open object in the lasso" : "Draw around some points"}
        >
          Their cut-outs show here, to be judged together.
        </Empty>
      </ObjectGrid>
    </div>
  );
}

interface Props {
  drawn: Drawn;
  after: boolean;
  selection: number[];
  onSelect: (ids: number[]) => void;
}

function Points({ drawn, after, selection, onSelect }: Props) {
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
