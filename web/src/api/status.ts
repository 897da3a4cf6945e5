import { create } from "zustand";
import { url } from "./base";
import { staleQueries } from "./changes";
import { answer, api } from "./client";
import type { ApiError } from "./errors";
import { queryClient, refresh } from "./queries";
import type { Job, Status } from "./types";

const REFETCH_MS = 600;
const RECONNECT_MS = 1500;

/** The latest status, and while the stream is down, why. */
export const useConnection = create<{ status?: Status; problem?: string; refusal?: number }>(
  () => ({}),
);

/** For components under `App`, which renders them only once a status has come. */
export const useStatus = () => useConnection((connection) => connection.status!);

/** The job of this kind that waits or runs, if there is one. */
export const useJob = (kind: Job["kind"]) =>
  useStatus().jobs.find((job) => job.kind === kind && job.state !== "failed");

const stale = new Set<string>();
let refetching = false;

/** One wave of requests at a time, with a rest between, so that indexing can't flood the page. */
async function refetchStale() {
  if (refetching) return;
  refetching = true;
  while (stale.size) {
    const wave = refresh(...stale);
    stale.clear();
    await wave;
    await new Promise((resolve) => setTimeout(resolve, REFETCH_MS));
  }
  refetching = false;
}

/** Follows the server's status for as long as the page lives. */
export function followStatus(onConnect: () => void) {
  let stream: EventSource | undefined;
  let timer: number | undefined;

  function connect() {
    stream?.close();
    clearTimeout(timer);
    // Browsers allow six connections to a server, so hidden tabs give theirs up.
    if (document.hidden && useConnection.getState().status) return;
    let first = true;
    stream = new EventSource(url("/api/events"));
    stream.addEventListener("message", (event: MessageEvent<string>) => {
      const before = useConnection.getState().status;
      const status = JSON.parse(event.data) as Status;
      useConnection.setState({ status, problem: undefined, refusal: undefined });
      if (first) {
        first = false;
        void queryClient.invalidateQueries();
        onConnect();
      } else if (before) {
        for (const name of staleQueries(before, status)) stale.add(name);
        void refetchStale();
      }
    });
    stream.addEventListener("error", () => {
      stream?.close();
      timer = window.setTimeout(connect, RECONNECT_MS);
      // A stream doesn't say why it failed; a plain request does.
      answer(api.GET("/api/status")).catch((error: ApiError) =>
        useConnection.setState({ problem: error.message, refusal: error.status }),
      );
    });
  }

  document.addEventListener("visibilitychange", connect);
  connect();
}
