import { answer, api } from "../api/client";
import type { AddReport } from "../api/types";
import { inBatches, type Picked, tidy } from "./files";

export interface Sent {
  done: number;
  total: number;
}

export async function upload(picked: Picked[], report: (sent: Sent) => void): Promise<AddReport> {
  const files = tidy(picked);
  if (!files.length) throw new Error("That folder holds no files.");
  const day = new Date().toISOString().slice(0, 10);
  const params = { path: { upload: `${day}-${crypto.randomUUID().slice(0, 8)}` } };
  let done = 0;
  report({ done, total: files.length });
  for (const batch of inBatches(files)) {
    const form = new FormData();
    for (const { path, file } of batch) {
      form.append("files", file);
      form.append("paths", path);
    }
    // The generated types know a file only as a string, so the form takes the body's place.
    const body = { files: [], paths: [] };
    await answer(
      api.POST("/api/uploads/{upload}/files", { params, body, bodySerializer: () => form }),
    );
    done += batch.length;
    report({ done, total: files.length });
  }
  return answer(api.POST("/api/uploads/{upload}/add", { params }));
}
