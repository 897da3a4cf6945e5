import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ApiError } from "../api/errors";
import type { Labelling } from "../api/types";
import { Outbox, type Server } from "./outbox";

const OPENED = { id: 1, name: "a.jpg", path: "/photos/a.jpg", revision: 0 };
const edit = (x2: number): Labelling => ({
  state: "draft",
  boxes: [{ class_id: 1, x1: 0, y1: 0, x2, y2: 5 }],
});

/** Follows the real server's rule: an old revision is a conflict, unless the edit is a repeat. */
class FakeServer implements Server {
  image = { ...OPENED };
  labels?: Labelling;
  trouble?: "down" | "loses answers" | "refuses";

  async read() {
    if (this.trouble === "down") throw new ApiError(0, "down");
    return { ...this.image };
  }

  async write(_: number, labels: Labelling, revision: number) {
    await this.read();
    if (this.trouble === "refuses") throw new ApiError(400, "no area");
    if (JSON.stringify(labels) !== JSON.stringify(this.labels)) {
      if (revision !== this.image.revision) throw new ApiError(409, "changed elsewhere");
      this.labels = labels;
      this.image.revision += 1;
    }
    if (this.trouble === "loses answers") throw new ApiError(0, "lost");
    return this.read();
  }
}

let server: FakeServer;
let outbox: Outbox;
const unsaved = () => outbox.store.getState()[OPENED.id];
const settle = () => vi.advanceTimersByTimeAsync(5000);

async function save(...edits: Labelling[]) {
  for (const one of edits) outbox.save(OPENED, one);
  await settle();
}

beforeEach(() => {
  vi.useFakeTimers();
  server = new FakeServer();
  outbox = new Outbox(server);
});
afterEach(() => vi.clearAllTimers());

test("an edit is unsaved until the server answers", async () => {
  outbox.save(OPENED, edit(1));
  expect(unsaved()).toBeDefined();
  await settle();
  expect(unsaved()).toBeUndefined();
});

test("a page's edits never conflict with each other, and the last one stands", async () => {
  await save(edit(1), edit(2), edit(3));
  await save(edit(4));
  expect([server.labels, server.image.revision, unsaved()]).toEqual([edit(4), 3, undefined]);
});

test.each(["down", "loses answers"] as const)(
  "edits outlast trouble with the server: %s",
  async (trouble) => {
    server.trouble = trouble;
    await save(edit(1));
    await save(edit(2));
    expect(unsaved()?.failure?.kind).toBe("unreachable");
    server.trouble = undefined;
    await settle();
    expect([server.labels, unsaved()]).toEqual([edit(2), undefined]);
  },
);

test("a conflict waits for the person", async () => {
  await server.write(1, edit(9), 0);
  await save(edit(1), edit(2));
  outbox.flush();
  await save(edit(3));
  expect([server.labels, unsaved()?.failure?.kind]).toEqual([edit(9), "conflict"]);
  outbox.insist(OPENED.id);
  await settle();
  expect(server.labels).toEqual(edit(3));
  await save(edit(4));
  expect([server.labels, unsaved()]).toEqual([edit(4), undefined]);
});

test("a refused edit is kept, with the reason", async () => {
  server.trouble = "refuses";
  await save(edit(1));
  expect(unsaved()).toMatchObject({
    edits: [edit(1)],
    failure: { kind: "refused", message: "no area" },
  });
});

test.each([
  ["are sent", OPENED.path, edit(1)],
  ["are kept from another project at the same address", "/other/a.jpg", undefined],
])("edits from before a reload %s", async (_, path, stored) => {
  server.image.path = path;
  expect(await outbox.adopt({ ...OPENED, edits: [edit(1)] })).toBe(stored !== undefined);
  await settle();
  expect(server.labels).toEqual(stored);
});

test("of two closed tabs' edits to one image, the second waits and then asks", async () => {
  const left = (x2: number) => outbox.adopt({ ...OPENED, edits: [edit(x2)] });
  expect(await Promise.all([left(1), left(2)])).toEqual([true, false]);
  await settle();
  await left(2);
  await settle();
  expect([server.labels, unsaved()?.failure?.kind]).toEqual([edit(1), "conflict"]);
});

test.each([undefined, "down"] as const)("a reader waits for the answer: %s", async (trouble) => {
  server.trouble = trouble;
  outbox.save(OPENED, edit(1));
  await outbox.answered();
  expect(server.labels).toEqual(trouble ? undefined : edit(1));
  expect(unsaved()?.failure?.kind).toBe(trouble && "unreachable");
});
