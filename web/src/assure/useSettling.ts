import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Finding } from "../api/assure";
import { answer, api } from "../api/client";
import { refresh } from "../api/queries";

/** Requests go one after another, so that an undo takes back the key before it. */
const scope = { id: "audit" };
const ofFinding = (id: number) => ({ params: { path: { finding_id: id } } });

/** The open findings, the one on show, and the ways to settle it. The list never waits. */
export function useSettling(open: Finding[]) {
  const [gone, setGone] = useState<number[]>([]);
  const [chosen, choose] = useState<number>();
  const findings = open.filter(({ id }) => !gone.includes(id));
  const current = findings.find(({ id }) => id === chosen) ?? findings[0];
  const beside = (step: number) => current && findings[findings.indexOf(current) + step];

  function bringBack(id: number) {
    setGone((ids) => ids.filter((other) => other !== id));
    choose(id);
  }

  const send = useMutation({
    scope,
    mutationFn: ([id, how]: [number, "fix" | "dismiss"]) =>
      answer(api.POST(`/api/findings/{finding_id}/${how}`, ofFinding(id))),
    onError: (_, [id]) => bringBack(id),
    onSettled: () => void refresh("audit"),
  });
  const undo = useMutation({
    scope,
    async mutationFn() {
      const query = { limit: 1 };
      const { last_settled: id } = await answer(api.GET("/api/audit", { params: { query } }));
      if (id === null) return;
      await answer(api.POST("/api/findings/{finding_id}/reopen", ofFinding(id)));
      await refresh("audit");
      bringBack(id);
    },
  });

  function settle(how: "fix" | "dismiss") {
    if (!current) return;
    undo.reset();
    setGone([...gone, current.id]);
    choose((beside(1) ?? beside(-1))?.id);
    send.mutate([current.id, how]);
  }

  return {
    findings,
    current,
    choose,
    step: (by: number) => choose((beside(by) ?? current)?.id),
    settle,
    undo: () => undo.mutate(),
    error: undo.error ?? send.error,
  };
}
