import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  /** Without one, a spinner says that something is on its way. */
  icon?: LucideIcon;
  title: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, children }: Props) {
  return (
    <div className="empty">
      {Icon ? <Icon /> : <LoaderCircle className="spin" />}
      <strong>{title}</strong>
      {children}
    </div>
  );
}
