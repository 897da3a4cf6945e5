import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { answer, api } from "../api/client";
import { useMay } from "../api/me";
import type { TrainingReport } from "../api/training";
import { useArrowKeys } from "../charts/useArrowKeys";
import { Card } from "../ui/Card";
import { moment, number } from "../ui/format";
import { Headings } from "../ui/Headings";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { Reading } from "./Figures";
import { SemiMark } from "./Semi";
import { isExportable, useModelDownload } from "./useModelDownload";
import { useView } from "./useView";

const LATEST = 3;
const THINNED = "Of this automatic version, only the figures are kept.";
const COLUMNS = ["Version", "Learner", "Round", "Images", "mAP50-95", "Trained", "Use"];
const LEARNERS: Record<string, string> = {
  fast: "Fast",
  transformers: "DETR kin",
  "faster-rcnn": "Faster R-CNN",
  yolo: "YOLO",
  own: "Your own",
};

export function Versions({ report, inUse }: { report: TrainingReport; inUse: number }) {
  const [all, showAll] = useView("versions");
  const owner = useMay("owner");
  const exporting = useModelDownload();
  const keys = useArrowKeys<HTMLTableSectionElement>();
  const use = useMutation({
    mutationFn: (version: number) =>
      answer(api.POST("/api/models/{version}/use", { params: { path: { version } } })),
  });
  // Automatic training leaves a version for nearly every label.
  const ends = new Set(report.rounds.map(({ version }) => version));
  const newestFirst = report.versions.toReversed();
  const notable = newestFirst.filter(
    ({ version }, index) => index < LATEST || version === inUse || ends.has(version),
  );
  const tools = notable.length < newestFirst.length && (
    <button className="small" onClick={() => showAll(all ? "" : "all")}>
      {all ? "Show fewer" : `Show all ${number(newestFirst.length)}`}
    </button>
  );
  return (
    <Card title="Versions" tools={tools}>
      <div className="listing">
        <table>
          <Headings names={COLUMNS} />
          <tbody {...keys}>
            {(all ? newestFirst : notable).map(
              ({ version, round, images, quality, created, ...more }) => (
                <tr key={version}>
                  <th scope="row">{version}</th>
                  <td title={more.method}>
                    {LEARNERS[more.learner] ?? more.learner}
                    {more.semi && <SemiMark semi={more.semi} />}
                  </td>
                  <td>{round || "–"}</td>
                  <td>{number(images)}</td>
                  <td>{quality ? <Reading of={quality} metric="map" /> : "–"}</td>
                  <td>{moment(created)}</td>
                  <td>
                    <button
                      className="small"
                      aria-label={`${version === inUse ? "In use:" : "Use"} version ${version}`}
                      aria-pressed={version === inUse}
                      disabled={!owner || more.thinned}
                      title={more.thinned ? THINNED : undefined}
                      onClick={() => version === inUse || use.mutate(version)}
                    >
                      {version === inUse ? "In use" : "Use"}
                    </button>
                    {owner && !more.thinned && isExportable(more) && (
                      <IconButton
                        icon={Download}
                        label={`Download version ${version} as ONNX`}
                        aria-disabled={exporting.busy}
                        onClick={() => exporting.busy || exporting.start(version)}
                      />
                    )}
                  </td>
                </tr>
              ),
            )}
          </tbody>
        </table>
      </div>
      {inUse !== newestFirst[0]?.version && (
        <p className="muted">
          Pre-labels come from version {inUse}. The next training goes on from it.
        </p>
      )}
      {exporting.note && <output className="report">{exporting.note}</output>}
      <Problem error={use.error ?? exporting.error} />
    </Card>
  );
}
