/** The task API. No request gives up while the connection or the server is away. */

import { create } from "zustand";
import { answer, api } from "../../api/client";
import { ApiError } from "../../api/errors";
import type { Answer, Kind } from "../tasks/types";
import { kept } from "./kept";
import { LINK } from "./link";

const TIMEOUT_MS = 30_000;
const PAUSES_MS = [500, 1000, 2000, 4000, 8000];

/** Why a request is waiting to be tried again. */
export const useDelay = create<{ error?: ApiError }>(() => ({}));

/** Ends early when the connection comes back. */
export function pause(milliseconds: number) {
  const signal = AbortSignal.timeout(milliseconds);
  return new Promise((resolve) => {
    signal.addEventListener("abort", resolve);
    window.addEventListener("online", resolve, { signal });
  });
}

type Call<T> = (signal: AbortSignal) => Parameters<typeof answer<T>>[0];

async function patiently<T>(call: Call<T>, waitsOutLimits = true): Promise<T> {
  try {
    for (let tries = 0; ; tries++) {
      try {
        return await answer(call(AbortSignal.timeout(TIMEOUT_MS)));
      } catch (thrown) {
        const error = thrown as ApiError;
        const away = error.status === 0 || error.status >= 500;
        if (!away && !(error.status === 429 && waitsOutLimits)) throw error;
        useDelay.setState({ error });
        await pause(PAUSES_MS[tries] ?? PAUSES_MS.at(-1)!);
      }
    }
  } finally {
    useDelay.setState({ error: undefined });
  }
}

const path = { link: LINK };
const key = kept<string>("key");
const signed = () => ({ "x-volunteer-key": key.get() ?? "" });
const ofTask = (ticket: string) => ({ path: { ...path, ticket }, header: signed() });

export const hasJoined = () => key.get() !== undefined;

export const welcome = () =>
  patiently((signal) => api.GET("/api/open/crowd/{link}", { params: { path }, signal }));

export async function takeTask(kinds?: Kind[]) {
  const take = () =>
    patiently((signal) =>
      api.POST("/api/open/crowd/{link}/tasks", {
        params: { path, header: signed() },
        body: { kinds },
        signal,
      }),
    );
  try {
    if (hasJoined()) return await take();
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 401)) throw error;
  }
  // Nobody can join a campaign that is over, and a paused one is not worth a place.
  const { state } = await welcome();
  if (state !== "open") return { task: null, state, answers: 0 };
  const joined = await patiently((signal) =>
    api.POST("/api/open/crowd/{link}/volunteers", { params: { path }, signal }),
  );
  key.set(joined.key);
  return take();
}

export const fetchPicture = (ticket: string) =>
  patiently((signal) =>
    api.GET("/api/open/crowd/{link}/tasks/{ticket}/picture", {
      params: ofTask(ticket),
      parseAs: "blob",
      signal,
    }),
  );

export const sendAnswer = (ticket: string, body: Answer) =>
  patiently((signal) =>
    api.POST("/api/open/crowd/{link}/tasks/{ticket}/answer", {
      params: ofTask(ticket),
      body,
      signal,
    }),
  );

export const claimToken = (origin: string, tickets: string[]) =>
  patiently(
    (signal) =>
      api.POST("/api/open/crowd/{link}/widget/tokens", {
        params: { path, header: signed() },
        body: { origin, tickets },
        signal,
      }),
    false,
  );

export const widgetTerms = (origin: string) =>
  patiently((signal) =>
    api.GET("/api/open/crowd/{link}/widget", { params: { path, query: { origin } }, signal }),
  );
