import { useMutation } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { download } from "../export/download";
import { useTraining } from "./useTraining";

const POLL_MS = 500;
/** The learner of a version that only passes on the user's detector. */
export const OWN = "own";
export const isExportable = ({ learner }: { learner: string }) => learner !== OWN;

async function exportAndFetch(version: number) {
  let state = await answer(
    api.POST("/api/models/{version}/download", { params: { path: { version } } }),
  );
  const params = { path: { download: state.download } };
  while (!state.ready) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    state = await answer(api.GET("/api/model-downloads/{download}", { params }));
  }
  download(state.download);
}

/** Has the worker export a version, and fetches the zip, even from another view by then. */
export function useModelDownload() {
  const { mutate, variables, isPending, isSuccess, error } = useMutation({
    mutationFn: exportAndFetch,
  });
  const behind = useTraining().job?.state === "running";
  const note = isPending
    ? `Exporting version ${variables}${behind ? ", once the training has ended" : ""}…`
    : isSuccess && `Version ${variables} is in your browser’s downloads. Its detect.py runs it.`;
  return { start: mutate, busy: isPending, note, error };
}
