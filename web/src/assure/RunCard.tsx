import { useMutation } from "@tanstack/react-query";
import { RefreshCw, Undo2 } from "lucide-react";
import { useState } from "react";
import type { Run } from "../api/assure";
import { answer, api } from "../api/client";
import { queryClient } from "../api/queries";
import { useStatus } from "../api/status";
import { Card } from "../ui/Card";
import { Dialog } from "../ui/Dialog";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";
import { share, Shares } from "./Shares";

export function RunCard({ run, onAgain }: { run: Run; onAgain: () => void }) {
  const [asking, setAsking] = useState(false);
  const newer = (useStatus().model?.version ?? 0) > run.model_version;
  const undo = useMutation({
    mutationFn: () => answer(api.DELETE("/api/rest")),
    onSuccess: () => queryClient.setQueryData(["rest"], null),
  });
  const tools = (
    <>
      <button onClick={onAgain}>
        <RefreshCw /> Run again
      </button>
      <button onClick={() => setAsking(true)}>
        <Undo2 /> Undo the run
      </button>
    </>
  );
  return (
    <Card title="Model labels" tools={tools} wide>
      <p>
        At {share(run.precision)} precision, model {run.model_version} accepted{" "}
        {count(run.accepted, "image")} with {count(run.boxes, "box", "boxes")}.
        {newer && run.waiting > 0 && " There is a newer model, which may vouch for more."}
      </p>
      <Shares
        parts={[
          ["by-model", "labelled by the model", run.standing],
          ["by-person", "seen by you", run.accepted - run.standing + run.queued - run.waiting],
          ["queued", "to review", run.waiting],
        ]}
      />
      {asking && (
        <Dialog title="Undo the run?" onClose={() => setAsking(false)}>
          <p>
            The model’s labels go from {count(run.standing, "image")}, and so do the queue and the
            check. Every image that you edited or finished stays as it is.
          </p>
          <Problem error={undo.error} />
          <div className="row">
            <span className="grow" />
            <button onClick={() => setAsking(false)}>Keep it</button>
            <button className="primary" disabled={undo.isPending} onClick={() => undo.mutate()}>
              Remove the model’s labels
            </button>
          </div>
        </Dialog>
      )}
    </Card>
  );
}
