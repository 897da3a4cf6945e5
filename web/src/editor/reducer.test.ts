import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Box } from "../api/types";
import type { Point } from "../viewport/view";
import { begin, type Editing, visibleBoxes } from "./editing";
import { finished, inProgress } from "./labelling";
import type { Pen, Tool } from "./pointer";
import { type Action, reduce } from "./reducer";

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

const WHOLE = { x1: 100, y1: 10, x2: 140, y2: 50 };
const PART = { x1: 110, y1: 20, x2: 130, y2: 45 };
const PEN: Pen = {
  tool: "snap",
  classId: 1,
  candidates: [
    { ...PART, score: 0.99 },
    { ...WHOLE, x1: 101, score: 0.05, class_id: 1 },
    { ...WHOLE, score: 0.1, class_id: 1 },
    PRELABEL,
  ],
};

const drag = (at: Point, to: Point, pen: Partial<Pen> = {}): Action[] => [
  { type: "press", at, reach: 4 },
  { type: "drag", to },
  { type: "release", pen: { ...PEN, ...pen } },
];
const click = (at: Point, tool: Tool = "snap") => drag(at, [at[0] + 1, at[1]], { tool });
const UNDO: Action = { type: "undo" };
const select = (index: number): Action => ({ type: "select", index });
const run = (state: Editing, ...actions: Action[]) => actions.reduce(reduce, state);

describe("drawing", () => {
  test("goes in any direction and is cut to the image", () => {
    const { boxes, selected } = run(START, ...drag([250, 90], [150, -30], { classId: 2 }));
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
    const asking = run(begin(IMAGE, []), ...drag([1, 2], [30, 40], { classId: undefined }));
    expect(asking.boxes).toEqual([]);
    expect(run(asking, { type: "classify", classId: 7 }).boxes).toMatchObject([
      { class_id: 7, x1: 1, y2: 40 },
    ]);
  });
});

describe("drawing by points", () => {
  const tips: Point[] = [
    [50, 5],
    [120, 40],
    [70, 130],
    [25, 30],
  ];
  const clicks = tips.map((at) => click(at, "extremes"));

  test("four extreme points make a box, also on top of others", () => {
    expect(run(START, ...clicks.slice(0, 3).flat()).boxes).toBe(START.boxes);
    expect(run(START, ...clicks.flat()).boxes[2]).toMatchObject({
      x1: 25,
      y1: 5,
      x2: 120,
      y2: 100,
    });
  });

  test("undo takes back one point", () => {
    expect(run(START, ...clicks.slice(0, 3).flat(), UNDO).points).toEqual(tips.slice(0, 2));
    expect(run(START, ...clicks[0]!, UNDO).points).toBeUndefined();
  });
});

describe("a click on an object", () => {
  const once = run(START, ...click([120, 30]));

  test("takes the model's best box, and the next distinct one when it is repeated", () => {
    expect(once.boxes[2]).toEqual({ ...WHOLE, class_id: 1, origin: "drawn" });
    const twice = run(once, ...click([120, 30]));
    expect(twice.boxes.slice(2)).toMatchObject([PART]);
    expect(run(twice, UNDO).boxes).toBe(START.boxes);
  });

  test("selects its box if it has one, and never doubles it", () => {
    expect(run(once, select(0), ...click([120, 30]))).toMatchObject({
      boxes: once.boxes,
      selected: 2,
    });
    const forced = run(
      once,
      { type: "cancel" },
      { type: "press", at: [120, 30], reach: 4, drawOnly: true },
      { type: "release", pen: PEN },
    );
    expect(forced.boxes.slice(2)).toMatchObject([WHOLE, PART]);
  });
});

test("nudges in a row are one step to undo", () => {
  const nudged = run(
    START,
    select(0),
    { type: "nudge", by: [1, 0] },
    { type: "nudge", by: [0, 10], resize: true },
  );
  expect(nudged.boxes[0]).toMatchObject({ x1: 21, y1: 20, x2: 81, y2: 70, origin: "drawn" });
  expect(run(nudged, UNDO).boxes).toBe(START.boxes);
});

describe("pre-labels", () => {
  const faint: Box = { ...WHOLE, class_id: 1, origin: "model", score: 0.1 };
  const start = begin(IMAGE, [PRELABEL, IMPORTED, { ...faint, spare: true }]);
  const sift = (threshold?: number, hidden = false): Action => ({
    type: "sift",
    sieve: { hidden, threshold },
  });
  const accepted = (...actions: Action[]) =>
    finished("accept", run(start, ...actions)).boxes.flatMap(({ score }) => score ?? []);

  test("are accepted only while they are on show", () => {
    expect(accepted()).toEqual([0.9]);
    expect(accepted(sift(0.05))).toEqual([0.9, 0.1]);
    expect(accepted(sift(0.95))).toEqual([]);
    expect(accepted(sift(0.05, true))).toEqual([]);
  });

  test("stay deleted wherever the slider goes", () => {
    expect(accepted({ type: "remove", index: 0 }, sift(0.95), sift(0.05))).toEqual([0.1]);
  });

  test("stay in a draft while they are hidden", () => {
    const cleared = run(start, sift(undefined, true), { type: "clear" });
    expect(inProgress({ state: "unlabeled", unchecked: [], boxes: [] }, cleared).boxes).toEqual([
      PRELABEL,
    ]);
  });

  test("give way to a box that is drawn over them, and stay away when all is cleared", () => {
    const drawn = run(start, sift(0.05), ...drag([101, 11], [140, 50]));
    expect(visibleBoxes(drawn).map(({ origin }) => origin)).toEqual(["model", "import", "drawn"]);
    expect(run(drawn, { type: "clear" }).shown).toEqual([]);
  });

  test("of a newer model leave a person's boxes alone", () => {
    expect(run(start, { type: "repredict", detections: [faint] }).boxes).toEqual([IMPORTED, faint]);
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
    expect(finished("accept", START)).toEqual({
      state: "done",
      boxes: [{ ...PRELABEL, origin: "accepted" }, IMPORTED],
    });
  });

  test("skipping drops the pre-labels, and “nothing here” all but ignored regions", () => {
    expect(finished("skip", edited).boxes.map((box) => box.origin)).toEqual(["import", "drawn"]);
    expect(finished("nothing", edited)).toEqual({ state: "done", boxes: [IMPORTED] });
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
  const pen = fc.record({
    tool: fc.constantFrom("snap", "corners", "extremes"),
    classId: fc.constantFrom(1, undefined),
    candidates: fc.constant(PEN.candidates),
  });
  const action = fc.oneof(
    fc.record({ type: fc.constant("press"), at: point, reach: fc.constantFrom(0.5, 4, 30) }),
    fc.record({ type: fc.constant("drag"), to: point }),
    fc.record({ type: fc.constant("release"), pen }),
    fc.record({ type: fc.constant("nudge"), by: point, resize: fc.boolean() }),
    fc.record({
      type: fc.constant("sift"),
      sieve: fc.record({ hidden: fc.boolean(), threshold: fc.constantFrom(undefined, 0.95) }),
    }),
    fc.record({ type: fc.constant("classify"), classId: fc.constantFrom(1, 2) }),
    fc.record({ type: fc.constantFrom("select", "remove"), index }),
    fc.record({ type: fc.constantFrom("cancel", "clear", "undo", "redo") }),
  );
  const step = fc.oneof(
    action.map((one): Action[] => [one]),
    fc.tuple(point, point).map(([a, b]) => drag(a, b)),
    fc.tuple(point, pen).map(([at, held]) => drag(at, at, held)),
  );
  const states = fc
    .array(step, { maxLength: 40, size: "max" })
    .map((steps) => run(START, ...steps.flat()));
  const always = (check: (state: Editing) => void) =>
    fc.assert(fc.property(states, check), { seed: 1, numRuns: 400 });

  test("every box has an area inside the image, and the selection is on show", async () => {
    await always(({ boxes, shown, selected }) => {
      for (const { x1, y1, x2, y2 } of boxes) {
        expect(0 <= x1 && x1 < x2 && x2 <= IMAGE.width).toBe(true);
        expect(0 <= y1 && y1 < y2 && y2 <= IMAGE.height).toBe(true);
      }
      expect([...shown, undefined]).toContain(selected);
    });
  });

  test("undo leads back to the start, and redo forth again", async () => {
    await always((reached) => {
      const state = run(reached, { type: "cancel" });
      const undone = run(state, ...state.past.map((): Action => ({ type: "undo" })));
      expect(undone.boxes).toEqual(START.boxes);
      expect(run(undone, ...state.past.map((): Action => ({ type: "redo" }))).boxes).toEqual(
        state.boxes,
      );
    });
  });

  test("a box that still counts as the model's is as the model made it", async () => {
    await always(({ boxes }) => {
      for (const box of boxes.filter(({ origin }) => origin === "model"))
        expect(box).toEqual(PRELABEL);
    });
  });
});
