import { useState } from "react";
import { type Histogram, useSearchChange, useHistogram } from "../api/search";
import { configure, type Settings } from "../api/strategies";
import { Cutout } from "../images/Cutout";
import { Card, Note } from "../ui/Card";
import { count, number } from "../ui/format";
import { Problem } from "../ui/Problem";

export function Threshold({ settings }: { settings: Settings }) {
  const [dragged, setDragged] = useState<number>();
  const histogram = useHistogram(dragged).data;
  const save = useSearchChange(configure);
  const commit = (changes: Parameters<typeof configure>[0]) =>
    save.mutate(changes, { onSuccess: () => setDragged(undefined) });
  const tools = (
    <select
      aria-label="Similarity"
      value={settings.similarity}
      onChange={(event) => commit({ similarity: event.target.value })}
    >
      <option value="cosine">Cosine</option>
      <option value="euclidean">Euclidean</option>
    </select>
  );
  if (!histogram) {
    return (
      <Card title="How alike is alike enough?" tools={tools}>
        <Note>After a search with examples, this shows how like them each object is.</Note>
      </Card>
    );
  }
  const { edges, counts, above } = histogram;
  const threshold = dragged ?? histogram.threshold;
  const [low, highest] = [edges[0]!, Math.max(...counts)];
  const below = counts.reduce((sum, more) => sum + more, 0) - above;
  return (
    <Card title="How alike is alike enough?" tools={tools}>
      <div className="find-histogram">
        <div aria-hidden>
          {counts.map((objects, index) => (
            <span
              key={index}
              className={(edges[index]! + edges[index + 1]!) / 2 >= threshold ? "above" : undefined}
              style={{ height: `${100 * Math.sqrt(objects / highest)}%` }}
            />
          ))}
        </div>
        <input
          type="range"
          aria-label="Least similarity"
          min={low}
          max={1}
          step={0.005}
          value={threshold}
          onChange={(event) => setDragged(event.target.valueAsNumber)}
        />
      </div>
      <div className="row">
        <span className="muted">{low.toFixed(1)}</span>
        <output className="grow find-tally">
          From <strong>{threshold.toFixed(3)}</strong>: {count(above, "object")} alike,{" "}
          {number(below)} not
        </output>
        <span className="muted">1.0</span>
      </div>
      <div className="find-sides">
        <Side title="Just below: “other”" objects={histogram.just_below} />
        <Side title="Just above" objects={histogram.just_above} />
      </div>
      <Problem error={save.error} />
      <div className="row">
        <button
          className="primary"
          disabled={threshold === settings.min_similarity || save.isPending}
          onClick={() => commit({ min_similarity: threshold })}
        >
          Use this threshold
        </button>
        {settings.min_similarity === null ? (
          <span className="muted">Until then, the examples set a loose one.</span>
        ) : (
          <button onClick={() => commit({ min_similarity: "auto" })}>Back to automatic</button>
        )}
      </div>
    </Card>
  );
}

function Side({ title, objects }: { title: string; objects: Histogram["just_above"] }) {
  return (
    <figure>
      <figcaption>{title}</figcaption>
      <ul>
        {objects.map((object) => (
          <li key={object.id} className="muted">
            <Cutout imageId={object.image_id} box={object} />
            {object.similarity.toFixed(2)}
          </li>
        ))}
      </ul>
      {!objects.length && <p className="muted">Nothing</p>}
    </figure>
  );
}
