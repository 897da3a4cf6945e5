import { useMutation } from "@tanstack/react-query";
import { ChartScatter, Lasso, RefreshCw, TriangleAlert } from "lucide-react";
import { useEffect, useState } from "react";
import { answer, api } from "../api/client";
import { useObjectMap } from "../api/review";
import { useStatus } from "../api/status";
import { Empty } from "../ui/Empty";
import { number } from "../ui/format";
import { ObjectGrid } from "./ObjectGrid";
import { ObjectPoints } from "./ObjectPoints";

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
            <ObjectPoints drawn={data} after={after} selection={ids} onSelect={setIds} />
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
