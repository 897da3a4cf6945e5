import { useMutation, useQuery } from "@tanstack/react-query";
import { ArrowRight, Plus } from "lucide-react";
import { useState } from "react";
import { answer, api } from "../api/client";
import { useClasses } from "../api/queries";
import type { Schemas } from "../api/types";
import { useStatus } from "../api/status";
import { ClassName } from "../classes/ClassName";
import { useAddClass } from "../classes/useAddClass";
import { JobProgress } from "../shell/JobProgress";
import { Choice } from "../ui/Choice";
import { Dialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";

export function DetectorDialog({ onClose }: { onClose: () => void }) {
  const { data: chosen, error } = useQuery({
    queryKey: ["training", "detector"],
    queryFn: () => answer(api.GET("/api/detector")),
  });
  const [source, setSource] = useState("");
  const [addClasses, setAddClasses] = useState(false);
  const choose = useMutation({
    mutationFn: () =>
      answer(api.PUT("/api/detector", { body: { source, add_classes: addClasses } })),
  });
  const job = useStatus().jobs.find(({ kind, asked }) => kind === "detector" && asked);
  const loading = job?.state === "failed" ? undefined : job;
  return (
    <Dialog title="Your own detector" onClose={onClose}>
      <p className="muted">
        It pre-labels your first round, before any label exists. After that, the fast learner
        chooses among its boxes, in place of the built-in detector’s.
      </p>
      <Form onSend={() => choose.mutate()}>
        <div className="stack tight">
          <div className="row end">
            <label className="field grow">
              Detector
              <input
                required
                spellCheck={false}
                placeholder="facebook/detr-resnet-50"
                value={source}
                onChange={(event) => setSource(event.target.value)}
              />
            </label>
            <button className="primary" disabled={choose.isPending || !!loading}>
              Use it
            </button>
          </div>
          <p className="muted">
            A transformers hub id or folder, a model exported from vilod, or an Ultralytics .pt
            file. Paths are on the machine that runs vilod.
          </p>
        </div>
        <Choice label="Add all its classes" checked={addClasses} onChange={setAddClasses}>
          Otherwise they are matched to yours by name.
        </Choice>
      </Form>
      {loading && (
        <output className="report row">
          <JobProgress job={loading} />
        </output>
      )}
      <Problem error={choose.error ?? error ?? (job?.error ? new Error(job.error) : null)} />
      {chosen && <InUse detector={chosen} />}
    </Dialog>
  );
}

function InUse({ detector }: { detector: Schemas["ChosenDetector"] }) {
  const ours = useClasses();
  const adding = useAddClass();
  const drop = useMutation({ mutationFn: () => answer(api.DELETE("/api/detector")) });
  const matched = detector.classes.filter(({ class_id }) => class_id !== null);
  const others = detector.classes.filter(({ class_id }) => class_id === null);
  return (
    <section className="own-detector stack tight" aria-label="Detector in use">
      <div className="row">
        <h3 className="clip" title={detector.source}>
          {detector.source.split(/[\\/]/).slice(-2).join("/")}
        </h3>
        <span className="grow muted">{detector.kind}</span>
        <button className="small" disabled={drop.isPending} onClick={() => drop.mutate()}>
          Stop using it
        </button>
      </div>
      <p className="muted">
        {matched.length
          ? `${matched.length} of its ${count(detector.classes.length, "class", "classes")} ${matched.length === 1 ? "is" : "are"} named like one of yours.`
          : "None of its classes is named like one of yours, so there are no pre-labels yet."}
        {others.length > 0 && " Click another to add it."}
      </p>
      <ul aria-label="Its classes">
        {matched.map(({ name, class_id }) => (
          <li key={name} className="row">
            {name !== ours.find(({ id }) => id === class_id)?.name && (
              <>
                {name} <ArrowRight aria-label="is" />
              </>
            )}
            <ClassName id={class_id!} />
          </li>
        ))}
        {others.map(({ name }) => (
          <li key={name}>
            <button
              className="small"
              aria-label={`Add ${name}`}
              onClick={() => adding.add(name, () => undefined)}
            >
              <Plus /> {name}
            </button>
          </li>
        ))}
      </ul>
      <Problem error={drop.error ?? adding.error} />
    </section>
  );
}
