import { expect, test } from "vitest";
import { openFirst, withReplacements } from "./batch";

test("settled suggestions go last, and each part keeps its order", () => {
  const states = ["done", "draft", "skipped", "unlabeled"] as const;
  expect(openFirst(states.map((state, id) => ({ id, state })))).toEqual([1, 3, 0, 2]);
});

test("a queue gains its batch's replacements, but not the next round", () => {
  expect(withReplacements([1, 2, 3], [2, 3, 9, 1])).toEqual([1, 2, 3, 9]);
  expect(withReplacements([1, 2, 3], [3, 7, 8])).toEqual([1, 2, 3]);
});
