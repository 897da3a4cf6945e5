import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Box } from "../api/types";
import type { Point } from "../viewport/view";
import { finished, inProgress } from "./labelling";
import { type Action, begin, type Editing, reduce } from "./reducer";

const IMAGE = { width: 200, height: 100 };
const PRELABEL: Box = { class_id: 1, x1: 20, y1: 20, x2: 80, y2: 60, origin: "model", score: 0.9 };
const IMPORTED: Box = {
  class_id: 2,
  x1: 30,
  y1: 30,
  x2: 50,
  y2: 50,
  origin: "import",
  ignore: true,
  difficult: true,
};
const START = begin(IMAGE, [PRELABEL, IMPORTED]);

const drag = (at: Point, to: Point, classId: number | null = 1): Action[] => [
  { type: "press", at, reach: 4 },
  { type: "drag", to },
  { type: "release", classId: classId ?? undefined },
];
const click = (at: Point) => drag(at, [at[0] + 1, at[1]]);
const select = (index: number): Action => ({ type: "select", index });
const run = (state: Editing, ...actions: Action[]) => actions.reduce(reduce, state);

describe("drawing", () => {
  test("goes in any direction and is cut to the image", () => {
    const { boxes, selected } = run(START, ...drag([250, 90], [150, -30], 2));
    expect(boxes[2]).toEqual({ class_id: 2, x1: 150, y1: 0, x2: 200, y2: 90, origin: "drawn" });
    expect(selected).toBe(2);
  });

  test("can start inside a box that is not selected", () => {
    expect(run(START, ...drag([60, 40], [120, 90])).boxes).toHaveLength(3);
  });

  test("outside the image changes nothing", () => {
    expect(run(START, ...drag([210, 10], [260, 80])).boxes).toBe(START.boxes);
  });

  test("without a class waits for one", () => {
    const asking = run(begin(IMAGE, []), ...drag([1, 2], [30, 40], null));
    expect(asking.boxes).toEqual([]);
    expect(run(asking, { type: "classify", classId: 7 }).boxes).toMatchObject([
      { class_id: 7, x1: 1, y2: 40 },
    ]);
  });
});

test("clicks walk through overlapping boxes, smallest first", () => {
  const once = run(START, ...click([40, 40]));
  expect(once.selected).toBe(1);
  expect(run(once, ...click([40, 40])).selected).toBe(0);
  expect(run(once, ...click([150, 80])).selected).toBeUndefined();
});

test.each<[string, Point, Point, number[]]>([
  ["moves", [60, 40], [70, 45], [30, 25, 90, 65]],
  ["stops at the image's edge", [60, 40], [900, 900], [140, 60, 200, 100]],
  ["resizes by a corner", [81, 61], [101, 71], [20, 20, 100, 70]],
  ["resizes by an edge", [20, 40], [10, 90], [10, 20, 80, 60]],
  ["flips past its opposite edge", [20, 40], [100, 40], [80, 20, 100, 60]],
])("a selected pre-label %s, and becomes drawn", (_, from, to, [x1, y1, x2, y2]) => {
  const { boxes } = run(START, select(0), ...drag(from, to));
  expect(boxes[0]).toEqual({ class_id: 1, x1, y1, x2, y2, origin: "drawn", score: null });
});

test("an edited box keeps its flags", () => {
  const { boxes } = run(START, select(1), ...drag([40, 40], [45, 45]), {
    type: "classify",
    classId: 1,
  });
  expect(boxes[1]).toMatchObject({ class_id: 1, x1: 35, ignore: true, difficult: true });
});

describe("what is saved", () => {
  const edited = run(START, ...drag([100, 10], [150, 50]));

  test("accepting keeps a pre-label's score, and leaves other boxes alone", () => {
    expect(finished("accept", START.boxes)).toEqual({
      state: "done",
      boxes: [{ ...PRELABEL, origin: "accepted" }, IMPORTED],
    });
  });

  test("skipping drops the pre-labels, and “nothing here” all but ignored regions", () => {
    expect(finished("skip", edited.boxes).boxes.map((box) => box.origin)).toEqual([
      "import",
      "drawn",
    ]);
    expect(finished("nothing", edited.boxes)).toEqual({ state: "done", boxes: [IMPORTED] });
  });

  test.each([
    ["unlabeled", [], "draft"],
    ["skipped", [], "draft"],
    ["done", [], "done"],
    ["done", [3], "draft"],
  ] as const)(
    "an edit of a %s image with unchecked classes %j is %s",
    (state, unchecked, saved) => {
      expect(inProgress({ state, unchecked: [...unchecked], boxes: [] }, edited).state).toBe(saved);
    },
  );

  test("undoing everything makes an image unlabeled again", () => {
    const undone = run(edited, { type: "undo" });
    expect(inProgress({ state: "unlabeled", unchecked: [], boxes: [] }, undone)).toEqual({
      state: "unlabeled",
      boxes: [],
    });
  });
});

describe("after any actions", () => {
  const along = (length: number) =>
    fc.integer({ min: -200, max: length * 10 + 200 }).map((n) => n / 10);
  const point = fc.tuple(along(IMAGE.width), along(IMAGE.height));
  const index = fc.integer({ min: 0, max: 4 });
  const action = fc.oneof(
    fc.record({ type: fc.constant("press"), at: point, reach: fc.constantFrom(0.5, 4, 30) }),
    fc.record({ type: fc.constant("drag"), to: point }),
    fc.record({ type: fc.constant("release"), classId: fc.constantFrom(1, undefined) }),
    fc.record({ type: fc.constant("classify"), classId: fc.constantFrom(1, 2) }),
    fc.record({ type: fc.constantFrom("select", "remove"), index }),
    fc.record({ type: fc.constantFrom("cancel", "undo", "redo") }),
  );
  const step = fc.oneof(
    action.map((one): Action[] => [one]),
    fc.tuple(point, point).map(([a, b]) => drag(a, b)),
  );
  const states = fc
    .array(step, { maxLength: 40, size: "max" })
    .map((steps) => run(START, ...steps.flat()));
  const always = (check: (state: Editing) => void) =>
    fc.assert(fc.property(states, check), { seed: 1, numRuns: 400 });

  test("every box has an area inside the image, and the selection exists", () => {
    always(({ boxes, selected }) => {
      for (const { x1, y1, x2, y2 } of boxes) {
        expect(0 <= x1 && x1 < x2 && x2 <= IMAGE.width).toBe(true);
        expect(0 <= y1 && y1 < y2 && y2 <= IMAGE.height).toBe(true);
      }
      expect(selected ?? -1).toBeLessThan(boxes.length);
    });
  });

  test("undo leads back to the start, and redo forth again", () => {
    always((state) => {
      const undone = run(state, ...state.past.map((): Action => ({ type: "undo" })));
      expect(undone.boxes).toEqual(START.boxes);
      expect(run(undone, ...state.past.map((): Action => ({ type: "redo" }))).boxes).toEqual(
        state.boxes,
      );
    });
  });

  test("a box that still counts as the model's is as the model made it", () => {
    always(({ boxes }) => {
      for (const box of boxes.filter(({ origin }) => origin === "model"))
        expect(box).toEqual(PRELABEL);
    });
  });
});
