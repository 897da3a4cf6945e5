/** What this browser keeps for the campaign. Where storage is forbidden, it lasts for the page. */

import { LINK } from "./link";

export function kept<T>(name: string) {
  const key = `vilod-crowd:${LINK}:${name}`;
  let unstored: { value?: T } | undefined;
  return {
    get(): T | undefined {
      try {
        const stored = JSON.parse(localStorage.getItem(key) ?? "{}") as { value?: T };
        return (unstored ?? stored).value;
      } catch {
        return unstored?.value;
      }
    },
    set(value?: T) {
      try {
        localStorage.setItem(key, JSON.stringify({ value }));
        unstored = undefined;
      } catch {
        unstored = { value };
      }
    },
  };
}
