/**
 * Unsaved edits in the browser's storage, where they outlast a reload, the tab and the browser.
 * Each page writes under a key of its own and holds a lock of that name, which ends with the page.
 * On a team's server the key names the person, so that nobody else at this browser sends them.
 */

import { BASE } from "../api/base";
import { type Caller, meQuery } from "../api/me";
import { queryClient } from "../api/queries";
import type { Unsaved, UnsavedById } from "./outbox";

/** After a reload, the old page's lock may take a moment to go. */
const LOCK_PATIENCE_MS = 3000;

let keys: { prefix: string; own: string } | undefined;

function keysOf({ team, name }: Caller) {
  if (!keys) {
    const prefix = team ? `unsaved${BASE} ${name} ` : "unsaved ";
    keys = { prefix, own: prefix + crypto.randomUUID() };
    void navigator.locks.request(keys.own, () => new Promise(() => {}));
  }
  return keys;
}

function write(key: string, entries: Unsaved[]) {
  if (entries.length) localStorage.setItem(key, JSON.stringify(entries));
  else localStorage.removeItem(key);
}

/** Tells whether the browser had room. */
export function keep(unsaved: UnsavedById): boolean {
  try {
    write(keysOf(queryClient.getQueryData<Caller>(meQuery.queryKey)!).own, Object.values(unsaved));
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
  const me = await queryClient.ensureQueryData(meQuery).catch(() => undefined);
  if (!me) return;
  const { prefix, own } = keysOf(me);
  const others = Object.keys(localStorage).filter((key) => key.startsWith(prefix) && key !== own);
  const signal = AbortSignal.timeout(LOCK_PATIENCE_MS);
  await Promise.allSettled(
    others.map((key) => navigator.locks.request(key, { signal }, () => offer(key))),
  );
}
