import { url } from "../api/base";

/** Has the browser fetch a zip that the server has packed. It goes straight to disk. */
export function download(key: string) {
  const link = { href: url(`/api/downloads/${key}`), download: "" };
  Object.assign(document.createElement("a"), link).click();
}
