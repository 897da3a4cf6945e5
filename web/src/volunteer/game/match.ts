/** A series of games, in which each of the player's moves has to be earned. */

import { type Board, drop, emptyBoard, lineThrough, openColumns, type Side } from "./four";

const MAX_DEPTH = 5;

export interface Match {
  board: Board;
  /** The column of the latest disc. */
  last?: number;
  moves: number;
  wins: number;
}

// The first move is free, so that the game shows itself before it asks anything.
export const NEW_MATCH: Match = { board: emptyBoard(), moves: 1, wins: 0 };

const lastSide = ({ board, last }: Match) => (last === undefined ? undefined : board[last]!.at(-1));

export const winningLine = ({ board, last }: Match) =>
  last === undefined ? undefined : lineThrough(board, last);

/** Whose turn it is, or how the game ended. */
export function standing(match: Match): Side | "won" | "lost" | "drawn" {
  const yours = lastSide(match) === "you";
  if (winningLine(match)) return yours ? "won" : "lost";
  if (!openColumns(match.board).length) return "drawn";
  return yours ? "rival" : "you";
}

/** A move out of turn, into a full column or without one earned changes nothing. */
export function play(match: Match, column: number, side: Side): Match {
  const cost = side === "you" ? 1 : 0;
  const allowed = standing(match) === side && openColumns(match.board).includes(column);
  if (!allowed || match.moves < cost) return match;
  const board = drop(match.board, column, side);
  const after = { ...match, board, last: column, moves: match.moves - cost };
  return standing(after) === "won" ? { ...after, wins: match.wins + 1 } : after;
}

export const nextGame = ({ moves, wins }: Match): Match => ({ board: emptyBoard(), moves, wins });

/** The rival looks one move further ahead after each of the player's wins. */
export const rivalsDepth = ({ wins }: Match) => Math.min(2 + wins, MAX_DEPTH);
