/**
 * Unsaved edits in the browser's storage, where they outlast a reload, the tab and the browser.
 * Each page writes under a key of its own and holds a lock of that name, which ends with the page.
 */

import { BASE } from "../api/base";
import type { Unsaved, UnsavedById } from "./outbox";

const PREFIX = `unsaved${BASE} `;
/** After a reload, the old page's lock may take a moment to go. */
const LOCK_PATIENCE_MS = 3000;

const own = PREFIX + crypto.randomUUID();
void navigator.locks.request(own, () => new Promise(() => {}));

function write(key: string, entries: Unsaved[]) {
  if (entries.length) localStorage.setItem(key, JSON.stringify(entries));
  else localStorage.removeItem(key);
}

/** Tells whether the browser had room. */
export function keep(unsaved: UnsavedById): boolean {
  try {
    write(own, Object.values(unsaved));
    return true;
  } catch {
    return false;
  }
}

/** Offers the edits of pages that are gone. Those that are not taken stay for a later offer. */
export async function offerOrphans(take: (entry: Unsaved) => Promise<boolean>) {
  const offer = async (key: string) => {
    const left: Unsaved[] = [];
    for (const entry of JSON.parse(localStorage.getItem(key) ?? "[]") as Unsaved[])
      if (!(await take(entry))) left.push(entry);
    write(key, left);
  };
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX) && key !== own);
  const signal = AbortSignal.timeout(LOCK_PATIENCE_MS);
  await Promise.allSettled(
    keys.map((key) => navigator.locks.request(key, { signal }, () => offer(key))),
  );
}
