import { useEffect, useState } from "react";
import { answer, api } from "../api/client";
import type { AddOptions, AddReport } from "../api/types";
import { type Running, useTask } from "../api/useTask";
import type { Picked } from "./files";
import { discard, send } from "./upload";

type Source = { path: string } | { upload: string };

const add = (source: Source, options: AddOptions, { query }: Running) =>
  "path" in source
    ? answer(api.POST("/api/sources", { params: { query }, body: { ...options, ...source } }))
    : answer(
        api.POST("/api/uploads/{upload}/add", { params: { query, path: source }, body: options }),
      );

/** One import at a time. Its source is remembered, so that a preview can be run again or added. */
export function useImport() {
  const task = useTask<AddReport>();
  const [source, setSource] = useState<Source>();
  const [inFlight] = useState(() => new Set<Source>());
  // An upload that was only previewed would keep its room on the disk.
  useEffect(
    () => () => {
      if (source && "upload" in source && !inFlight.has(source)) void discard(source.upload);
    },
    [source, inFlight],
  );
  const start = (options: AddOptions, find: (running: Running) => Promise<Source> | Source) =>
    task.isPending ||
    task.mutate(async (running) => {
      const found = await find(running);
      inFlight.add(found);
      setSource(found);
      return add(found, options, running).finally(() => inFlight.delete(found));
    });
  return {
    task,
    addPath: (path: string, options: AddOptions) => start(options, () => ({ path })),
    addFiles: (files: Promise<Picked[]>, options: AddOptions) =>
      start(options, async (running) => ({ upload: await send(await files, running) })),
    addSample: () =>
      task.mutate(({ query }) => answer(api.POST("/api/sample", { params: { query } }))),
    again: (options: AddOptions) => source && start(options, () => source),
    reset: () => {
      setSource(undefined);
      task.reset();
    },
  };
}
