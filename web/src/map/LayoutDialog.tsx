import { useState } from "react";
import type { Layout } from "../api/atlas";
import { useStatus } from "../api/status";
import { useTrainingReport } from "../api/training";
import { usePlace } from "../navigation/place";
import { Dialog } from "../ui/Dialog";
import { Form, type Values } from "../ui/Form";
import { Options } from "../ui/Options";
import { Problem } from "../ui/Problem";
import { restsOnLasso } from "./describing";
import { useArranging } from "./useArranging";

const METHODS = { tsne: "t-SNE", umap: "UMAP", pca: "PCA" };
const ABOUT = {
  tsne: "Separates groups well. Distances between groups mean little.",
  umap: "Gives tighter groups, and keeps more of how they relate.",
  pca: "The two directions in which the images differ most. Distances are real, but groups overlap.",
};
const PARAMETERS = [
  { method: "tsne", key: "perplexity", label: "Perplexity", min: 2, max: 200, step: "any" },
  { method: "umap", key: "neighbours", label: "Neighbours", min: 2, max: 200, step: 1 },
  { method: "umap", key: "min_distance", label: "Minimum distance", min: 0, max: 1, step: "any" },
] as const;

export function LayoutDialog({ layout, onClose }: { layout: Layout; onClose: () => void }) {
  const [method, setMethod] = useState(layout.method ?? "tsne");
  const { redraw } = useArranging();
  const { selection } = usePlace();
  const { model } = useStatus();
  const hasYolo = useTrainingReport().data?.versions.some(({ learner }) => learner === "yolo");
  const parameters = PARAMETERS.filter((parameter) => parameter.method === method);

  function submit(value: Values) {
    const numbers = Object.fromEntries(parameters.map(({ key }) => [key, Number(value(key))]));
    const source = value("source") as Layout["source"];
    redraw.mutate({ ...layout, ...numbers, method, source }, { onSuccess: onClose });
  }

  return (
    <Dialog title="Layout of the map" onClose={onClose}>
      <Form onSend={submit}>
        <label className="field">
          Put images together that
          <select name="source" defaultValue={layout.source}>
            <option value="images">look alike</option>
            <option value="model" disabled={!model}>
              the model sees alike: its classes, scores and box sizes
            </option>
            <option value="yolo" disabled={!hasYolo}>
              look alike to your trained YOLO
            </option>
          </select>
        </label>
        <div className="row end">
          <label className="field grow">
            Method
            <select
              value={method}
              onChange={({ target }) => {
                setMethod(target.value as typeof method);
                redraw.reset();
              }}
            >
              <Options labels={METHODS} />
            </select>
          </label>
          {parameters.map(({ key, label, min, max, step }) => (
            <label key={key} className="field grow">
              {label}
              <input
                type="number"
                name={key}
                defaultValue={layout[key]}
                required
                {...{ min, max, step }}
              />
            </label>
          ))}
        </div>
        <p className="muted">{ABOUT[method]}</p>
        <Problem error={redraw.error} />
        <div className="row">
          <p className="grow muted">
            Every point moves.{" "}
            {restsOnLasso(selection)
              ? "Labels stay, and the lasso is cleared."
              : "Labels and the selection stay."}
          </p>
          <button className="primary" disabled={redraw.isPending}>
            Redraw the map
          </button>
        </div>
      </Form>
    </Dialog>
  );
}
