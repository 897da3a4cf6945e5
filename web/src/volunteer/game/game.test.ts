import * as fc from "fast-check";
import { expect, test } from "vitest";
import { type Board, COLUMNS, lineThrough, rivalsMove, type Side } from "./four";
import { NEW_MATCH, nextGame, play, standing } from "./match";

/** Columns from the bottom up, as in "yr y". */
const board = (text: string): Board =>
  Array.from({ length: COLUMNS }, (_, column) =>
    (text.split(" ")[column] ?? "").split("").map((disc): Side => (disc === "y" ? "you" : "rival")),
  );

test.each([
  ["yyyy", 0, 4],
  ["y y y y", 1, 4],
  ["y ry rry rrry", 2, 4],
  ["rrry rry ry y", 3, 4],
  ["y y y y y", 2, 5],
  ["y y y r y", 2, undefined],
  ["yyyry", 0, undefined],
  ["", 0, undefined],
])("the line in %j through column %i has %s discs", (text, column, length) => {
  expect(lineThrough(board(text), column)?.length).toBe(length);
});

test("the rival wins if it can, and otherwise blocks", () => {
  expect(rivalsMove(board("yyy      rrr"), 2)).toBe(6);
  expect(rivalsMove(board("yyy      rr"), 2)).toBe(0);
});

test("a win raises the level, and ends the game", () => {
  const won = play({ board: board("yyy rrr"), last: 1, moves: 2, wins: 0 }, 0, "you");
  expect([standing(won), play(won, 1, "rival")]).toEqual(["won", won]);
  expect(nextGame(won)).toEqual({ ...NEW_MATCH, moves: 1, wins: 1 });
});

test("whatever is tapped, turns alternate and each disc costs one move", async () => {
  const taps = fc.array(fc.tuple(fc.nat(COLUMNS - 1), fc.constantFrom<Side>("you", "rival")), {
    size: "medium",
    maxLength: 100,
  });
  await fc.assert(
    fc.property(fc.nat(25), taps, (moves, tapped) => {
      const end = tapped.reduce((match, tap) => play(match, ...tap), { ...NEW_MATCH, moves });
      const discs = (side: Side) => end.board.flat().filter((disc) => disc === side).length;
      expect(discs("you") + end.moves).toBe(moves);
      expect(end.moves).toBeGreaterThanOrEqual(0);
      expect([0, 1]).toContain(discs("you") - discs("rival"));
    }),
    { seed: 0 },
  );
});
