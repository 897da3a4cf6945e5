import { Clock, LoaderCircle } from "lucide-react";
import { useEffect, useState } from "react";
import { useStatus } from "../api/status";
import { type TrainOptions, useTrainingEstimate } from "../api/training";
import { describe } from "../shell/jobs";
import { count, duration, number } from "../ui/format";
import { Problem } from "../ui/Problem";

const PAUSE_MS = 900;
const DEVICES: Record<string, string> = { cpu: "the CPU", cuda: "the GPU", mps: "Apple’s GPU" };

export function TimeEstimate({ options }: { options: TrainOptions }) {
  // Each estimate loads a model, so it waits for the typing to stop.
  const wanted = JSON.stringify(options);
  const [settled, setSettled] = useState("");
  useEffect(() => {
    const timer = setTimeout(setSettled, PAUSE_MS, wanted);
    return () => clearTimeout(timer);
  }, [wanted]);
  const { data, error } = useTrainingEstimate(options, settled === wanted);
  const job = useStatus().jobs.find(({ kind, step }) => kind === "time" && step);
  if (error) return <Problem error={error} />;
  const doing = job && describe(job);
  return (
    <output className="report row estimate" aria-label="Time estimate">
      {data ? <Clock /> : <LoaderCircle className="spin" />}
      <span className="grow">
        <strong>
          {data
            ? `About ${duration(data.seconds)} on ${DEVICES[data.device] ?? data.device}`
            : "Estimating the time"}
        </strong>
        {data
          ? `${count(data.epochs, "epoch")} of ${count(data.images, "image")} at ${data.width}×${data.height} px${data.frozen ? ", trunk frozen" : ""}.${data.held_out ? ` ${number(data.held_out)} held out, to choose the best epoch.` : ""}`
          : doing
            ? `${doing.text}… ${doing.amount ?? ""}`
            : "It times a few steps on this machine. You need not wait for it."}
      </span>
    </output>
  );
}
