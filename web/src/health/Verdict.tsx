import { CircleCheck, CircleHelp, LoaderCircle, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const ICONS = { good: CircleCheck, bad: TriangleAlert, unknown: CircleHelp, busy: LoaderCircle };

interface Props {
  mood: keyof typeof ICONS;
  title: string;
  detail?: string;
  /** The buttons that act on it. */
  children?: ReactNode;
}

export function Verdict({ mood, title, detail, children }: Props) {
  const Icon = ICONS[mood];
  return (
    <div className={`finding row ${mood}`}>
      <Icon className={mood === "busy" ? "spin" : undefined} />
      <output className="grow">
        <strong>{title}</strong> <span className="muted">{detail}</span>
      </output>
      {children}
    </div>
  );
}
