import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "./client";
import type { Schemas } from "./types";

const POLL_MS = 300;

export type Step = Schemas["Step"] & { bytes?: boolean };

export interface Running {
  /** For the request's `params`, so that the server tells how far it is. */
  query: { task: string };
  /** For work in the page itself: says that the person has stopped it. */
  signal: AbortSignal;
  /** Shows a step of such work; without one, the server's again. */
  show: (step?: Step) => void;
}

/** A long request with progress, which the person can stop. */
export function useTask<Result>() {
  const [current, setCurrent] = useState({ task: "", stopper: new AbortController() });
  const [own, show] = useState<Step>();
  const params = { path: { task: current.task } };
  const mutation = useMutation({
    mutationFn: (work: (running: Running) => Promise<Result>) => {
      const [task, stopper] = [crypto.randomUUID(), new AbortController()];
      setCurrent({ task, stopper });
      return work({ query: { task }, signal: stopper.signal, show });
    },
    onSettled: () => show(undefined),
  });
  const { data: polled } = useQuery({
    queryKey: ["task", current.task],
    queryFn: () => answer(api.GET("/api/tasks/{task}", { params })),
    enabled: mutation.isPending && !!current.task && !own,
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  const stop = () => {
    current.stopper.abort(new Error("Stopped."));
    void api.DELETE("/api/tasks/{task}", { params });
  };
  const step: Step | undefined = own ?? polled;
  return { ...mutation, step, stop };
}
