import { useMutation } from "@tanstack/react-query";
import { Download, LoaderCircle } from "lucide-react";
import { useState } from "react";
import { create } from "zustand";
import { answer, api } from "../api/client";
import { useFormats } from "../api/queries";
import { useStatus } from "../api/status";
import { Dialog } from "../ui/Dialog";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";
import { downloadZip } from "./download";

const FORMAT_NAMES: Record<string, string> = { coco: "COCO", voc: "Pascal VOC", yolo: "YOLO" };

export const useExportDialog = create(() => ({ open: false }));

export function ExportDialog() {
  const { open } = useExportDialog();
  return open ? (
    <Dialog title="Export the data set" onClose={() => useExportDialog.setState({ open: false })}>
      <ExportForm />
    </Dialog>
  ) : null;
}

function ExportForm() {
  const { name, labeled, boxes, states } = useStatus();
  const formats = useFormats();
  const [format, setFormat] = useState("yolo");
  const [typed, setTyped] = useState("");
  const suggested = `${format}-${labeled}-images`;
  const run = useMutation({
    mutationFn: async (to: "zip" | "folder") =>
      to === "zip"
        ? downloadZip(format, `${name}-${format}.zip`)
        : answer(api.POST("/api/exports", { body: { format, folder: typed.trim() || suggested } })),
  });
  const blocked = !labeled || run.isPending;
  return (
    <>
      <p className="muted">
        {labeled
          ? `${count(labeled, "done image")} with ${count(boxes, "box", "boxes")}.`
          : "Only done images are exported, and there are none yet."}
        {states.draft > 0 && ` Left out: ${count(states.draft, "unfinished draft")}.`}
      </p>
      <div className="row end">
        <label className="field grow">
          Format
          <select value={format} onChange={(event) => setFormat(event.target.value)}>
            {(formats.data ?? [format]).map((key) => (
              <option key={key} value={key}>
                {FORMAT_NAMES[key] ?? key}
              </option>
            ))}
          </select>
        </label>
        <button className="primary" disabled={blocked} onClick={() => run.mutate("zip")}>
          <Download /> Download zip
        </button>
      </div>
      <form
        className="stack tight"
        onSubmit={(event) => {
          event.preventDefault();
          run.mutate("folder");
        }}
      >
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
      </form>
      {run.isPending && (
        <output className="row muted">
          <LoaderCircle className="spin" /> Exporting…
        </output>
      )}
      <Problem error={run.error ?? formats.error} />
      {run.isSuccess && (
        <output className="report stack tight">
          {run.data
            ? `Wrote ${count(run.data.images, "image")} with ${count(run.data.boxes, "box", "boxes")} to ${run.data.folder}`
            : "The zip file is in your browser’s downloads."}
          <ul>
            {run.data?.notes.map((note) => (
              <li key={note}>{note}</li>
            ))}
          </ul>
        </output>
      )}
    </>
  );
}
