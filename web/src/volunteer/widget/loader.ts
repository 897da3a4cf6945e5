/** The script that other sites include. It puts the widget's frame and a form field in its place. */

import type { Report } from "./messages";

// A function, since a classic script's top-level names would land in the site's page.
(() => {
  const REFUSED_AFTER_MS = 2000;
  const script = document.currentScript as HTMLScriptElement;
  const address = new URL("widget", script.src);
  address.searchParams.set("origin", location.origin);
  if (script.dataset.theme) address.searchParams.set("theme", script.dataset.theme);

  const field = Object.assign(document.createElement("input"), {
    type: "hidden",
    name: "vilod-token",
  });
  const frame = Object.assign(document.createElement("iframe"), {
    title: "A few questions about pictures",
    src: address.href,
    referrerPolicy: "no-referrer",
  });
  frame.sandbox.add("allow-scripts", "allow-same-origin", "allow-forms");
  frame.style.cssText =
    "display:block;width:100%;max-width:400px;height:72px;box-sizing:border-box;" +
    "border:1px solid #8886;border-radius:12px";
  script.after(frame, field);

  function hold(token: string) {
    if (token === field.value) return;
    field.value = token;
    field.dispatchEvent(new CustomEvent("vilod-token", { detail: { token }, bubbles: true }));
  }

  const refusal = Object.assign(document.createElement("p"), {
    role: "alert",
    textContent: `The questions can’t be shown. Is ${location.origin} among the widget’s sites?`,
  });
  let heard = false;

  function showFrame(shown: boolean) {
    frame.style.display = shown ? "block" : "none";
    if (shown) refusal.remove();
    else frame.after(refusal);
  }

  window.addEventListener("message", ({ source, origin, data }: MessageEvent<Report>) => {
    if (source !== frame.contentWindow || origin !== address.origin) return;
    heard = true;
    showFrame(true);
    frame.style.height = `${data.height}px`;
    hold(data.token);
  });
  // A browser tells the page nothing about a frame that it has refused to show.
  frame.addEventListener("load", () => setTimeout(() => showFrame(heard), REFUSED_AFTER_MS));

  function reset() {
    hold("");
    frame.contentWindow?.location.replace(address);
  }
  field.form?.addEventListener("reset", reset);
  document.addEventListener("vilod-reset", reset);
  // Back to a form that was sent: its token is spent.
  window.addEventListener("pageshow", ({ persisted }) => persisted && reset());
})();
