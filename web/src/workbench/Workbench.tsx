import { useState } from "react";
import { ClassList } from "../classes/ClassList";
import { ImagePanel } from "./ImagePanel";
import { MapPanel } from "./MapPanel";
import { ModelPanel } from "./ModelPanel";
import { NextStep } from "./NextStep";
import { RoundPanel } from "./RoundPanel";
import "./workbench.css";

export function Workbench() {
  const [pointedAt, setPointedAt] = useState<number>();
  return (
    <main className="workbench">
      <aside className="sidebar" aria-label="Project">
        <NextStep />
        <RoundPanel />
        <ModelPanel />
        <ClassList />
      </aside>
      <MapPanel highlight={pointedAt} />
      <ImagePanel onPoint={setPointedAt} />
    </main>
  );
}
