import { useMutation } from "@tanstack/react-query";
import { ArrowLeft, LoaderCircle, Shapes } from "lucide-react";
import { useState } from "react";
import { Link, Redirect, useLocation } from "wouter";
import { answer, api } from "../api/client";
import { useStatus } from "../api/status";
import type { AddReport } from "../api/types";
import { count, number } from "../ui/format";
import { Problem } from "../ui/Problem";
import { DropZone } from "./DropZone";
import { FolderBrowser } from "./FolderBrowser";
import { Report } from "./Report";
import { type Sent, upload } from "./upload";
import "./intake.css";

export function AddPage() {
  const { images } = useStatus();
  const [, navigate] = useLocation();
  const [first] = useState(images === 0);
  const [sent, setSent] = useState<Sent>();
  const add = useMutation({
    mutationFn: (source: () => Promise<AddReport>) => source(),
    onSettled: () => setSent(undefined),
  });
  const start = (source: () => Promise<AddReport>) => add.isPending || add.mutate(source);
  // With nothing to tell, a first folder leads straight to its map.
  if (first && images > 0 && add.data?.notes.length === 0) return <Redirect to="/" replace />;

  const uploading = sent && sent.done < sent.total;
  return (
    <main className="add-page">
      <div className="stack">
        {!first && (
          <Link href="/" className="row">
            <ArrowLeft /> Back to the map
          </Link>
        )}
        <h2>{first ? "Start with a folder of images" : "Add images"}</h2>
        <p className="muted lead">
          {first && "Label a few, and a model learns to draw the boxes for the rest. "}
          Labels in YOLO, COCO or Pascal VOC format come along. Nothing leaves this computer.
        </p>
        <Problem error={add.error} />
        {add.isPending && (
          <output className="report stack tight">
            <span className="row">
              <LoaderCircle className="spin" />
              {uploading
                ? `Copying ${number(sent.done)} of ${count(sent.total, "file")}`
                : "Reading the images…"}
            </span>
            {uploading && <progress aria-label="Copied" value={sent.done} max={sent.total} />}
          </output>
        )}
        {add.data && (
          <>
            <Report report={add.data} />
            <div className="row">
              <button className="primary" disabled={!images} onClick={() => navigate("/")}>
                Open the map
              </button>
              <button onClick={add.reset}>Add more</button>
            </div>
          </>
        )}
        <fieldset className="sources" disabled={add.isPending} hidden={add.isSuccess}>
          <FolderBrowser
            onChoose={(path) => start(() => answer(api.POST("/api/sources", { body: { path } })))}
          />
          <DropZone onFiles={(files) => start(async () => upload(await files, setSent))} />
          {first && (
            <section className="card">
              <h3>No images at hand?</h3>
              <p className="muted">
                The sample is synthetic: drawn landscapes with balloons, houses and trees.
              </p>
              <button onClick={() => start(() => answer(api.POST("/api/sample")))}>
                <Shapes /> Try the synthetic sample
              </button>
            </section>
          )}
        </fieldset>
      </div>
    </main>
  );
}
