import { createStore, type StoreApi } from "zustand/vanilla";
import { ApiError } from "../api/errors";
import type { ImageCard, Labelling } from "../api/types";

const RETRY_MS = 2000;

export type Image = Pick<ImageCard, "id" | "name" | "path" | "revision">;

export interface Unsaved extends Image {
  /**
   * The edit that was sent, then the newest one, if any. The first is repeated until it is
   * answered: the server may have taken it, and would then see the second as a conflict.
   */
  edits: Labelling[];
  /** `unreachable` is retried by itself. The others wait for the person. */
  failure?: { kind: "unreachable" | "conflict" | "refused"; message: string };
}

export type UnsavedById = Record<number, Unsaved>;

export interface Server {
  read(id: number): Promise<Image>;
  write(id: number, edit: Labelling, revision: number): Promise<Image>;
}

/** Edits that the server has not confirmed. One leaves only by its answer or the person's choice. */
export class Outbox {
  readonly store: StoreApi<UnsavedById>;
  readonly #server: Server;
  readonly #sending = new Set<number>();
  /** For a revision that this page edited, the revision that came of it. */
  readonly #successors = new Map<string, number>();

  constructor(server: Server) {
    this.#server = server;
    this.store = createStore(() => ({}));
  }

  /**
   * Takes over the edits that an earlier page left. It declines those of another project that was
   * served at this address, and those of an image that has edits on their way.
   */
  async adopt(entry: Unsaved): Promise<boolean> {
    const image = await this.#server.read(entry.id).catch(() => undefined);
    if (image?.path !== entry.path || this.#get(entry.id)) return false;
    this.#put({ ...entry, failure: undefined });
    void this.#send(entry.id);
    return true;
  }

  /** Saves an edit of the image as it was opened. */
  save({ id, name, path, revision }: Image, edit: Labelling) {
    const waiting = this.#get(id);
    if (waiting) return this.#put({ ...waiting, edits: [waiting.edits[0]!, edit] });
    this.#put({ id, name, path, revision: this.#latestOwn(path, revision), edits: [edit] });
    void this.#send(id);
  }

  /** Resolves once every edit so far is saved or has failed. */
  answered(): Promise<void> {
    return new Promise((resolve) => {
      const look = (unsaved: UnsavedById) => {
        if (Object.values(unsaved).some(({ failure }) => !failure)) return;
        stop();
        resolve();
      };
      const stop = this.store.subscribe(look);
      look(this.store.getState());
    });
  }

  /** Sends what failed for want of a server. */
  flush() {
    for (const { id, failure } of Object.values(this.store.getState())) {
      if (failure?.kind === "unreachable") void this.#send(id);
    }
  }

  /** Sends the newest edit again. After a conflict, it replaces the other party's. */
  insist(id: number) {
    const entry = this.#get(id);
    if (!entry || this.#sending.has(id)) return;
    this.#put({ ...entry, edits: entry.edits.slice(-1) });
    void this.#send(id, entry.failure?.kind === "conflict");
  }

  discard(id: number) {
    const { [id]: _, ...rest } = this.store.getState();
    this.store.setState(rest, true);
  }

  async #send(id: number, overwrite = false) {
    if (this.#sending.has(id)) return;
    this.#sending.add(id);
    try {
      for (let entry = this.#get(id); entry; entry = this.#get(id), overwrite = false) {
        await this.#sendFirst(entry, overwrite);
      }
    } catch (error) {
      const entry = this.#get(id);
      const kind = kindOf(error);
      if (entry) this.#put({ ...entry, failure: { kind, message: (error as Error).message } });
      if (kind === "unreachable") setTimeout(() => this.flush(), RETRY_MS);
    } finally {
      this.#sending.delete(id);
    }
  }

  async #sendFirst({ id, path, revision, edits, failure }: Unsaved, overwrite: boolean) {
    // The server that comes back at this address may hold another project.
    const current = failure && (await this.#server.read(id));
    if (current && current.path !== path) {
      throw new ApiError(400, "The server now holds another project.");
    }
    const base = overwrite && current ? current.revision : revision;
    const saved = await this.#server.write(id, edits[0]!, base);
    if (saved.revision > revision) this.#successors.set(`${revision} ${path}`, saved.revision);
    const entry = this.#get(id);
    if (!entry || entry.edits.length === 1) return this.discard(id);
    this.#put({
      ...entry,
      revision: saved.revision,
      edits: entry.edits.slice(1),
      failure: undefined,
    });
  }

  #latestOwn(path: string, revision: number): number {
    const next = this.#successors.get(`${revision} ${path}`);
    return next === undefined ? revision : this.#latestOwn(path, next);
  }

  #get(id: number): Unsaved | undefined {
    return this.store.getState()[id];
  }

  #put(entry: Unsaved) {
    this.store.setState({ [entry.id]: entry });
  }
}

function kindOf(error: unknown) {
  const status = error instanceof ApiError ? error.status : 0;
  if (status === 409) return "conflict";
  return status === 0 || status === 401 || status >= 500 ? "unreachable" : "refused";
}
