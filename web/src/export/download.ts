import { answer, api } from "../api/client";

const KEEP_MS = 60_000;

/** Fetches the zip before the browser saves it, so that a failure shows as a message. */
export async function downloadZip(format: string, name: string): Promise<undefined> {
  const zip = await answer(
    api.GET("/api/exports/{format}.zip", { params: { path: { format } }, parseAs: "blob" }),
  );
  const href = URL.createObjectURL(zip);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
