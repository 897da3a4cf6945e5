import { wcagContrast } from "culori";
import { expect, test } from "vitest";
import { classColour, classInk } from "./colours";
import { cleanName, matching } from "./matching";

test("200 classes have 200 colours, each with legible text", () => {
  const ids = Array.from({ length: 200 }, (_, index) => 200 - index);
  expect(new Set(ids.map(classColour)).size).toBe(200);
  for (const id of ids)
    expect(wcagContrast(classColour(id), classInk(id))).toBeGreaterThanOrEqual(4.5);
});

test.each([
  ["cat", ["cat", "Cat", "cattle", "wild_cat", "bobcat"]],
  ["Cat", ["Cat", "cat", "cattle", "wild_cat", "bobcat"]],
  ["epee", ["Épée"]],
  ["(", []],
])("typing %s finds %j", (text, found) => {
  const classes = ["bobcat", "wild_cat", "cattle", "Cat", "cat", "Épée"].map((name) => ({ name }));
  expect(matching(classes, text).map(({ name }) => name)).toEqual(found);
});

test.each([" red  car", "red\u00A0car", "red \u200Bcar\n"])("%j is the class red car", (typed) => {
  expect(cleanName(typed)).toBe("red car");
});
