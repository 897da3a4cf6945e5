import { useMutation } from "@tanstack/react-query";
import { CircleCheck, CircleX, Stethoscope, TriangleAlert } from "lucide-react";
import { answer, api } from "../api/client";
import { Card } from "../ui/Card";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";
import { Verdict } from "./Verdict";

const ICONS = { ok: CircleCheck, warning: TriangleAlert, problem: CircleX };

export function DoctorCard() {
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: (fix: boolean) => answer(api.POST("/api/doctor", { params: { query: { fix } } })),
  });
  const problems = data?.checks.filter(({ state }) => state === "problem").length;
  const run = (
    <button disabled={isPending} onClick={() => mutate(false)}>
      <Stethoscope /> Run the checks
    </button>
  );
  return (
    <Card title="Doctor" tools={run} wide>
      <Problem error={error} />
      {isPending ? (
        <Verdict mood="busy" title="Checking…" />
      ) : data ? (
        <>
          <Verdict
            mood={problems ? "bad" : "good"}
            title={problems ? `${count(problems, "problem")} found.` : "No problem found."}
          >
            {data.checks.some(({ fixable }) => fixable) && (
              <button onClick={() => mutate(true)}>Clean up</button>
            )}
          </Verdict>
          <ul className="checks">
            {data.checks.map(({ subject, state, found, advice }) => {
              const Icon = ICONS[state];
              return (
                <li key={subject + found} data-state={state}>
                  <Icon aria-label={state} aria-hidden={false} />
                  <strong>{subject}</strong>
                  <div>
                    {found}
                    {advice && <p className="muted">{advice}</p>}
                  </div>
                </li>
              );
            })}
          </ul>
        </>
      ) : (
        <p className="muted">
          Checks the installation, the database, the disks, the models and the cache, and says what
          to do about each finding.
        </p>
      )}
    </Card>
  );
}
