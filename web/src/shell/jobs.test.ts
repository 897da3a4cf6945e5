import { expect, test } from "vitest";
import type { Job } from "../api/types";
import { describe, foremost } from "./jobs";

const job = (kind: string, more: Partial<Job> = {}): Job => ({
  kind,
  asked: false,
  state: "queued",
  step: "",
  done: 0,
  total: 0,
  seconds_left: null,
  error: null,
  curve: [],
  ...more,
});
const indexing = job("index", { state: "running", step: "Indexing images", done: 5, total: 9 });

test("a training that was asked for is shown while indexing finishes its slice", () => {
  expect(foremost([job("train", { asked: true }), indexing], false)?.kind).toBe("train");
});

test("jobs that may find nothing to do are not shown", () => {
  expect(foremost([job("train"), job("suggest"), indexing], false)).toBe(indexing);
  expect(foremost([job("train"), indexing], true)).toBeUndefined();
});

test("new pre-labels go before the indexing that they take turns with", () => {
  const rescore = job("rescore", { step: "Updating pre-labels" });
  expect(foremost([indexing, rescore], false)).toBe(rescore);
});

test("a count that stands at nought is not shown as progress", () => {
  const mapping = job("embed", { step: "Mapping images", total: 1052 });
  expect(describe(mapping)).toEqual({ text: expect.stringContaining("Preparing") });
  expect(describe({ ...mapping, done: 32 })).toEqual({
    text: "Mapping images",
    amount: "32 of 1,052",
  });
});
