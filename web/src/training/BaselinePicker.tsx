import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useSearchParams } from "wouter";
import { answer, api } from "../api/client";
import { useBaselines } from "../api/strategies";
import { Only } from "../shell/Only";
import { Dialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { Problem } from "../ui/Problem";

/** The baselines on offer and the chosen one, which the URL keeps. */
export function useBaseline() {
  const [params, setParams] = useSearchParams();
  const source = params.get("source") ?? undefined;
  const [own, other] = [useBaselines(), useBaselines(source)];
  const all = new Map([...(own.data ?? []), ...(other.data ?? [])].map((one) => [one.name, one]));
  function choose(name: string, from = source) {
    const next = new URLSearchParams(params);
    next.set("baseline", name);
    if (from) next.set("source", from);
    setParams(next, { replace: true });
  }
  const baseline = all.get(params.get("baseline") ?? "");
  return { names: [...all.keys()], baseline, choose, error: other.error };
}

/** No baseline has this name, as none holds a slash. */
const ELSEWHERE = "/";

export function BaselinePicker() {
  const { names, baseline, choose } = useBaseline();
  const [asking, setAsking] = useState(false);
  const open = useMutation({
    mutationFn: (source: string) =>
      answer(api.GET("/api/baselines", { params: { query: { source } } })),
    onSuccess: (found, source) => {
      choose(found[0]?.name ?? "", source);
      setAsking(false);
    },
  });
  return (
    <>
      <select
        aria-label="Baseline"
        value={baseline?.name ?? ""}
        onChange={({ target: { value } }) =>
          value === ELSEWHERE ? setAsking(true) : choose(value)
        }
      >
        <option value="">No baseline</option>
        {names.map((name) => (
          <option key={name}>{name}</option>
        ))}
        <Only to="administrator">
          <option value={ELSEWHERE}>From a folder…</option>
        </Only>
      </select>
      {asking && (
        <Dialog title="Compare with" onClose={() => setAsking(false)}>
          <Form onSend={(value) => open.mutate(value("source").trim())}>
            <label className="field">
              Folder of a project or a simulation
              <input name="source" required />
            </label>
            <p className="muted">
              <code>vilod simulate</code> makes a simulation from any labelled data set.
            </p>
            <Problem error={open.error} />
            <button className="primary" disabled={open.isPending}>
              Draw its curve
            </button>
          </Form>
        </Dialog>
      )}
    </>
  );
}
