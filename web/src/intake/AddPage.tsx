import { ArrowLeft, Shapes, Undo2 } from "lucide-react";
import { useState } from "react";
import { Link, Redirect, useLocation } from "wouter";
import { useMe } from "../api/me";
import { useStatus } from "../api/status";
import type { AddOptions } from "../api/types";
import { RestoreButton } from "../export/Restore";
import { Only } from "../shell/Only";
import { Choice } from "../ui/Choice";
import { Problem } from "../ui/Problem";
import { TaskProgress } from "../ui/TaskProgress";
import { DropZone } from "./DropZone";
import { FolderBrowser } from "./FolderBrowser";
import { Options } from "./Options";
import { PastImports } from "./PastImports";
import { Report } from "./Report";
import { UndoDialog } from "./UndoDialog";
import { useImport } from "./useImport";
import "./intake.css";

export function AddPage() {
  const { images } = useStatus();
  const { team } = useMe();
  const [, navigate] = useLocation();
  const [first] = useState(images === 0);
  const [options, setOptions] = useState<AddOptions>({});
  const [undoing, setUndoing] = useState<number>();
  const { task, addPath, addFiles, addSample, again, reset } = useImport();
  const { data: report } = task;
  // With nothing to tell, a first folder leads straight to its map.
  if (first && images > 0 && report?.notes.length === 0 && report.id && !options.dry_run) {
    return <Redirect to="/" replace />;
  }
  const preview = (changed: AddOptions) => {
    setOptions(changed);
    again(changed);
  };
  return (
    <main className="add-page">
      <div className="stack">
        {images > 0 && !first && (
          <Link href="/" className="row">
            <ArrowLeft /> Back to the map
          </Link>
        )}
        <div className="row">
          <h2 className="grow">{first ? "Start with a folder of images" : "Add images"}</h2>
          <Only to="administrator">{first && <RestoreButton />}</Only>
        </div>
        <p className="muted lead" hidden={!!report}>
          {first && "Label a few, and a model learns to draw the boxes for the rest. "}
          Videos become frames. Labels come along from YOLO, COCO, Pascal VOC, CVAT, Label Studio,
          LabelMe or CSV. {!team && "Nothing leaves this computer."}
        </p>
        <Problem error={task.error} />
        <TaskProgress task={task} doing="Reading" />
        {report && (
          <div className="card stack">
            <Report report={report} />
            {report.dry_run && <Options options={options} onChange={preview} />}
            {report.dry_run ? (
              <div className="row verdict">
                <button className="primary" onClick={() => again({ ...options, dry_run: false })}>
                  Add to the project
                </button>
                <button onClick={reset}>Cancel</button>
                <span className="muted">This is a preview. Nothing has changed yet.</span>
              </div>
            ) : (
              <div className="row verdict">
                <button className="primary" disabled={!images} onClick={() => navigate("/")}>
                  Open the map
                </button>
                <button onClick={reset}>Add more</button>
                <span className="grow" />
                {report.id !== null && (
                  <button className="quiet" onClick={() => setUndoing(report.id!)}>
                    <Undo2 /> Undo
                  </button>
                )}
              </div>
            )}
          </div>
        )}
        <fieldset className="sources" hidden={task.isPending || task.isSuccess}>
          <Only to="administrator">
            <FolderBrowser onChoose={(path) => addPath(path, options)} />
          </Only>
          <DropZone onFiles={(files) => addFiles(files, options)} />
          {first && (
            <section className="card">
              <h3>No images at hand?</h3>
              <p className="muted">
                The sample is synthetic: drawn landscapes with balloons, houses and trees.
              </p>
              <button onClick={addSample}>
                <Shapes /> Try the synthetic sample
              </button>
            </section>
          )}
          <section className="card wide" aria-label="Options">
            <Options options={options} onChange={setOptions}>
              <Choice
                label="Preview first"
                checked={options.dry_run ?? false}
                onChange={(dry_run) => setOptions({ ...options, dry_run })}
              >
                See the report before anything changes.
              </Choice>
            </Options>
          </section>
        </fieldset>
        {!task.isPending && !report && <PastImports onUndo={setUndoing} />}
        {undoing !== undefined && (
          <UndoDialog id={undoing} onUndone={reset} onClose={() => setUndoing(undefined)} />
        )}
      </div>
    </main>
  );
}
