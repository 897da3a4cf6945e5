/** Values that belong to this tab and project, and survive a reload. */

import { BASE } from "../api/base";

export function recall<T>(key: string, fallback: T): T {
  try {
    return (JSON.parse(sessionStorage.getItem(BASE + key) ?? "null") as T | null) ?? fallback;
  } catch {
    return fallback;
  }
}

export function remember(key: string, value: unknown) {
  try {
    sessionStorage.setItem(BASE + key, JSON.stringify(value));
  } catch {
    // Storage is full or forbidden. An older value must not come back in this one's place.
    sessionStorage.removeItem(BASE + key);
  }
}
