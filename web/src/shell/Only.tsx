import type { ReactNode } from "react";
import { type Rank, useMay } from "../api/me";

/** Shows its content to those with this role or a higher one. */
export const Only = ({ to, children }: { to: Rank; children: ReactNode }) =>
  useMay(to) ? children : null;
