import { expect, test } from "vitest";
import { filterOf } from "./options";

test.each([
  ["", undefined],
  ["name=+&class=x&state=constructor&from=much", undefined],
  ["class=3&state=done", { class_id: 3, state: "done" }],
  ["from=0&to=250", { min_confidence: 0, max_confidence: 1 }],
  ["name=a%26b", { name: "a&b" }],
])("the query %j gives the filter %j", (query, filter) => {
  expect(filterOf(new URLSearchParams(query))).toEqual(filter);
});
