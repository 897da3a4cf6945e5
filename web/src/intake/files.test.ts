import { expect, test } from "vitest";
import { inBatches, tidy } from "./files";

const picked = (path: string, size = 1) => ({ path, file: { size } as File });

test.each([
  [
    ["set/a.jpg", "set/labels/a.txt", "set/.git/x"],
    ["a.jpg", "labels/a.txt"],
  ],
  [["a.jpg"], ["a.jpg"]],
  [
    ["one/a.jpg", "two/a.jpg"],
    ["one/a.jpg", "two/a.jpg"],
  ],
])("%j are uploaded as %j", (given, sent) => {
  expect(tidy(given.map((path) => picked(path))).map(({ path }) => path)).toEqual(sent);
});

test("batches are limited by count and by size", () => {
  const small = Array.from({ length: 60 }, () => picked("small"));
  const batches = inBatches([...small, picked("large", 100 << 20), picked("last")]);
  expect(batches.map((batch) => batch.length)).toEqual([50, 10, 1, 1]);
});
