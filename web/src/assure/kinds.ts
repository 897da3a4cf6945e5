import type { Finding } from "../api/assure";

export type Kind = Finding["kind"];

export const KINDS: Record<Kind, { name: string; fix: string }> = {
  class: { name: "Wrong class", fix: "Change the class" },
  missed: { name: "Missed", fix: "Add the box" },
  loose: { name: "Loose", fix: "Take the dashed box" },
  doubled: { name: "Doubled", fix: "Remove the box" },
};
