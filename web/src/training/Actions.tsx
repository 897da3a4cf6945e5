import { Download, FlaskConical, Layers, LoaderCircle, ScanSearch, Settings2 } from "lucide-react";
import { useState } from "react";
import { useMay } from "../api/me";
import { useStatus } from "../api/status";
import { useSettings } from "../api/strategies";
import { useLearners } from "../api/training";
import { Problem } from "../ui/Problem";
import { DetectorDialog } from "./DetectorDialog";
import { FAST } from "./LearnerFields";
import { TrainDialog } from "./TrainDialog";
import { TrainingSettings } from "./TrainingSettings";
import { isExportable, useModelDownload } from "./useModelDownload";

/** How the project trains, and the things to do with its model. */
export function Actions() {
  const { model, boxes } = useStatus();
  const { data: settings } = useSettings();
  const learner = useLearners().data?.find(({ name }) => name === settings?.learner);
  const [open, setOpen] = useState<"settings" | "detector" | "train" | "distill">();
  const [owner, administrator] = [useMay("owner"), useMay("administrator")];
  const exporting = useModelDownload();
  const onClose = () => setOpen(undefined);
  if (!settings) return null;
  const habits = [
    learner?.title,
    settings.semi_supervised && settings.learner === FAST && "semi-supervised",
    settings.bounded_rounds && `bounded at ${settings.bounded_earlier}:${settings.bounded_new}`,
  ];
  const unlabeled = boxes ? undefined : "Finish an image with a box on it first";
  return (
    <div className="training-actions stack tight">
      <div className="row">
        {owner && (
          <button onClick={() => setOpen("settings")}>
            <Settings2 /> Training settings
          </button>
        )}
        <span className="grow clip muted">{habits.filter(Boolean).join(", ")}</span>
        {administrator && (
          <button onClick={() => setOpen("detector")}>
            <ScanSearch /> Your own detector
          </button>
        )}
        <button disabled={!boxes} title={unlabeled} onClick={() => setOpen("train")}>
          <Layers /> Train a full detector
        </button>
        <button disabled={!boxes} title={unlabeled} onClick={() => setOpen("distill")}>
          <FlaskConical /> Distill
        </button>
        {owner && (
          <button
            disabled={!model || !isExportable(model) || exporting.busy}
            title="The version in use, with an example that runs it"
            onClick={() => exporting.start(model!.version)}
          >
            {exporting.busy ? <LoaderCircle className="spin" /> : <Download />} Download as ONNX
          </button>
        )}
      </div>
      {exporting.note && <output className="report">{exporting.note}</output>}
      <Problem error={exporting.error} />
      {open === "settings" && <TrainingSettings saved={settings} onClose={onClose} />}
      {open === "detector" && <DetectorDialog onClose={onClose} />}
      {(open === "train" || open === "distill") && (
        <TrainDialog settings={settings} distill={open === "distill"} onClose={onClose} />
      )}
    </div>
  );
}
