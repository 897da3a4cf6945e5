import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

/** A problem that concerns the whole page, with the buttons that resolve it. */
export function Banner({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <div className="banner row" role="alert">
      <TriangleAlert />
      <span className="grow">{text}</span>
      {children}
    </div>
  );
}
