import { Download } from "lucide-react";
import { useState } from "react";
import { answer, api } from "../api/client";
import { useFormats } from "../api/queries";
import { useStatus } from "../api/status";
import type { Schemas } from "../api/types";
import { useTask } from "../api/useTask";
import { Only } from "../shell/Only";
import { Choice } from "../ui/Choice";
import { Form } from "../ui/Form";
import { count, number } from "../ui/format";
import { Problem } from "../ui/Problem";
import { TaskProgress } from "../ui/TaskProgress";
import { download } from "./download";
import { formatName } from "./formats";

type Result = Schemas["ExportReport"] & { downloaded?: boolean };

export function ExportForm() {
  const { labeled, boxes, states, model_labeled, tiles = 0 } = useStatus();
  const formats = useFormats();
  const [format, setFormat] = useState("yolo");
  const [modelLabels, setModelLabels] = useState(false);
  const [inTiles, setInTiles] = useState(false);
  const [link, setLink] = useState(false);
  const [typed, setTyped] = useState("");
  const suggested = `${format}-${labeled}-images`;
  const task = useTask<Result>();
  const body = { format, model_labels: modelLabels, tiles: inTiles };
  const toZip = () =>
    task.mutate(async ({ query }) => {
      const packed = await answer(api.POST("/api/downloads/export", { params: { query }, body }));
      download(packed.download);
      return { ...packed.report, downloaded: true };
    });
  const toFolder = () =>
    task.mutate(({ query }) => {
      const folder = typed.trim() || suggested;
      return answer(
        api.POST("/api/exports", { params: { query }, body: { ...body, folder, link } }),
      );
    });
  const blocked = !(labeled || modelLabels) || task.isPending;
  return (
    <>
      <p className="muted">
        {labeled
          ? `${count(labeled, "done image")} with ${count(boxes, "box", "boxes")}.`
          : "No image is done yet."}
        {states.draft > 0 && !modelLabels && ` Left out: ${count(states.draft, "draft")}.`}
      </p>
      <Choice label="Include the model’s labels" checked={modelLabels} onChange={setModelLabels}>
        {model_labeled
          ? `“Label the rest” accepted ${count(model_labeled, "image")}.`
          : "For images that nobody has finished."}{" "}
        Each such box is marked by its score.
      </Choice>
      {tiles > 0 && (
        <Choice label="Keep the tiles" checked={inTiles} onChange={setInTiles}>
          Otherwise, an image whose tiles are all done is written whole.
        </Choice>
      )}
      <div className="row end">
        <label className="field grow">
          Format
          <select value={format} onChange={(event) => setFormat(event.target.value)}>
            {(formats.data ?? [format]).map((key) => (
              <option key={key} value={key}>
                {formatName(key)}
              </option>
            ))}
          </select>
        </label>
        <button className="primary" disabled={blocked} onClick={toZip}>
          <Download /> Download zip
        </button>
      </div>
      <Only to="administrator">
        <Form className="stack tight" onSend={toFolder}>
          <div className="row end">
            <label className="field grow">
              Or write to a folder
              <input
                value={typed}
                placeholder={suggested}
                onChange={(event) => setTyped(event.target.value)}
              />
            </label>
            <button disabled={blocked}>Write folder</button>
          </div>
          <p className="muted">A full path, or a name for a folder in the project’s “exports”.</p>
          <Choice label="Link to the images instead of copying" checked={link} onChange={setLink} />
        </Form>
      </Only>
      <TaskProgress task={task} doing="Exporting" />
      <Problem error={task.error ?? formats.error} />
      {task.data && <Written result={task.data} />}
    </>
  );
}

function Written({ result }: { result: Result }) {
  const amount = `${count(result.images, "image")} with ${count(result.boxes, "box", "boxes")}`;
  return (
    <output className="report stack tight">
      {result.downloaded
        ? `The zip of ${amount} is in your browser’s downloads.`
        : `Wrote ${amount} to ${result.folder}`}
      <ul>
        {result.by_model > 0 && <li>Images with a model’s labels: {number(result.by_model)}.</li>}
        {result.notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </output>
  );
}
