import { answer, api } from "../api/client";
import type { Running } from "../api/useTask";
import { inBatches, type Picked, tidy } from "./files";

export const discard = (upload: string) =>
  api.DELETE("/api/uploads/{upload}", { params: { path: { upload } } }).catch(() => undefined);

/** Sends the files, and returns the name under which the server holds them. */
export async function send(picked: Picked[], { show, signal }: Running): Promise<string> {
  const batches = inBatches(tidy(picked));
  if (!batches.length) throw new Error("That folder holds no files.");
  const upload = crypto.randomUUID();
  const total = batches.reduce((sum, { bytes }) => sum + bytes, 0);
  let done = 0;
  try {
    for (const { offset, bytes, parts } of batches) {
      show({ name: "Uploading", done, total, bytes: true });
      const form = new FormData();
      form.append("offset", String(offset));
      for (const { path, data } of parts) {
        form.append("files", data);
        form.append("paths", path);
      }
      await answer(
        api.POST("/api/uploads/{upload}/files", {
          params: { path: { upload } },
          // The generated types know a file only as a string, so the form takes the body's place.
          body: { files: [], paths: [] },
          bodySerializer: () => form,
        }),
      );
      signal.throwIfAborted();
      done += bytes;
    }
  } catch (error) {
    void discard(upload);
    throw error;
  }
  show();
  return upload;
}
