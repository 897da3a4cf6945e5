import { useState } from "react";
import { answer, api } from "../api/client";
import { type Endpoint, useEndpointChange, useServingSettings } from "../api/serving";
import { useStatus } from "../api/status";
import { useTrainingReport } from "../api/training";
import { isUnderWay } from "../shell/jobs";
import { Card } from "../ui/Card";
import { Choice } from "../ui/Choice";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";
import { Trials } from "./Trials";

export function VersionCard({ endpoint }: { endpoint: Endpoint }) {
  const { version: served, held_out, held_out_needed, trials } = endpoint;
  const versions =
    useTrainingReport()
      .data?.versions.filter((v) => !v.thinned)
      .toReversed() ?? [];
  const trying = useStatus().jobs.some((job) => job.kind === "trial" && isUnderWay(job));
  const [picked, pick] = useState<number>();
  const version = picked ?? versions[0]?.version ?? 0;
  const { settings, change, error } = useServingSettings(endpoint);
  const serve = useEndpointChange((force: boolean | "stop") =>
    force === "stop"
      ? answer(api.DELETE("/api/serving/version"))
      : answer(api.PUT("/api/serving/version", { body: { version, force } })),
  );
  const idle = version > 0 && version !== served && !serve.isPending && !trying;
  const stop = served !== null && (
    <button className="small" onClick={() => serve.mutate("stop")}>
      Stop serving
    </button>
  );
  return (
    <Card title="Model" tools={stop}>
      <output className="served row" aria-label="Served model">
        <span className={served === null ? "lamp" : "lamp lit"} />
        {served === null ? "The endpoint is off" : `Serving version ${served}`}
      </output>
      <div className="row">
        <select
          className="grow"
          aria-label="Version"
          value={version}
          onChange={({ target }) => pick(Number(target.value))}
        >
          {versions.map((one) => (
            <option key={one.version} value={one.version}>
              Version {one.version}, {count(one.images, "image")}
            </option>
          ))}
        </select>
        <button
          className="primary"
          disabled={!idle || (served !== null && held_out < held_out_needed)}
          onClick={() => serve.mutate(false)}
        >
          {trying ? "Trying…" : served === null ? "Serve" : "Serve if no worse"}
        </button>
        {served !== null && (
          <button disabled={!idle} onClick={() => serve.mutate(true)}>
            Serve without a trial
          </button>
        )}
      </div>
      <Choice
        label="Try each new version by itself"
        checked={settings.auto_promote}
        onChange={(auto_promote) => change({ auto_promote })}
      >
        A trial compares two versions on the done validation images that neither has learned from.
        The project has {held_out}
        {held_out < held_out_needed && ` of the ${held_out_needed} that are needed`}.
      </Choice>
      <Problem error={serve.error ?? error} />
      {trials.length > 0 && <Trials trials={trials} />}
    </Card>
  );
}
