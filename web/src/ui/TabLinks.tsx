import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { dropFocus } from "./useKeys";

interface Props {
  /** A tab lives at `BASE/PATH`. */
  base: string;
  tabs: { path: string; name: string; icon: LucideIcon }[];
  open?: string;
  /** What follows a tab's name, by its path. */
  marks?: Record<string, ReactNode>;
}

export const TabLinks = ({ base, tabs, open, marks }: Props) =>
  tabs.map(({ path, name, icon: Icon }) => (
    <Link
      key={path}
      href={`${base}/${path}`}
      onClick={dropFocus}
      aria-current={path === open ? "page" : undefined}
    >
      <Icon /> {name}
      {marks?.[path]}
    </Link>
  ));
