import { expect, test } from "vitest";
import { inBatches, tidy } from "./files";

const picked = (path: string, size = 1) => ({ path, file: new File([new Uint8Array(size)], path) });

test("hidden files, and zips inside a folder, stay behind", () => {
  const given = ["set/a.jpg", "set/.git/x", ".DS_Store", "set/old.ZIP", "set.zip"];
  const sent = tidy(given.map((path) => picked(path)));
  expect(sent.map(({ path }) => path)).toEqual(["set/a.jpg", "set.zip"]);
});

test("small files travel together, and a large one in pieces", () => {
  const small = Array.from({ length: 60 }, () => picked("small"));
  const batches = inBatches([...small, picked("large", 40 << 20), picked("last")]);
  expect(batches.map(({ offset, bytes, parts }) => [offset, bytes, parts.length])).toEqual([
    [0, 50, 50],
    [0, 11, 11],
    [0, 32 << 20, 1],
    [32 << 20, 8 << 20, 1],
  ]);
});
