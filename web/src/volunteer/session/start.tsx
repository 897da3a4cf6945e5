import "../../ui/theme.css";
import "../../ui/controls.css";
import "../../ui/layout.css";
import "./open.css";
import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { Failed, Waiting } from "./Tasks";

/** Shows a page, once what it needs has come. */
export function start<T>(needed: Promise<T>, page: (loaded: T) => ReactNode) {
  const root = createRoot(document.getElementById("root")!);
  root.render(<Waiting />);
  needed.then(
    (loaded) => root.render(page(loaded)),
    (error: Error) => root.render(<Failed error={error} />),
  );
}
