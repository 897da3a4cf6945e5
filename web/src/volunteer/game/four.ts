/** Four in a row: the rules, and an opponent. */

export const COLUMNS = 7;
export const ROWS = 6;

export type Side = "you" | "rival";
/** Each column's discs, from the bottom up. */
export type Board = Side[][];
export type Cell = [column: number, row: number];

const DIRECTIONS: Cell[] = [
  [1, 0],
  [0, 1],
  [1, 1],
  [1, -1],
];

export const emptyBoard = (): Board => Array.from({ length: COLUMNS }, () => []);

export const openColumns = (board: Board) =>
  [...board.keys()].filter((column) => board[column]!.length < ROWS);

export const drop = (board: Board, column: number, side: Side): Board =>
  board.with(column, [...board[column]!, side]);

/** The cells of a line of four or more that runs through a column's top disc. */
export function lineThrough(board: Board, column: number): Cell[] | undefined {
  const row = board[column]!.length - 1;
  const side = board[column]![row];
  if (!side) return undefined;
  for (const [across, up] of DIRECTIONS) {
    const line: Cell[] = [[column, row]];
    for (const way of [1, -1])
      for (let n = way; board[column + n * across]?.[row + n * up] === side; n += way)
        line.push([column + n * across, row + n * up]);
    if (line.length >= 4) return line;
  }
  return undefined;
}

/** What a move is worth to its maker, if both sides look `depth` moves ahead. Sooner is better. */
function worth(board: Board, column: number, side: Side, depth: number): number {
  const after = drop(board, column, side);
  if (lineThrough(after, column)) return depth;
  const replies = depth > 1 ? openColumns(after) : [];
  if (!replies.length) return 0;
  const other = side === "you" ? "rival" : "you";
  return -Math.max(...replies.map((reply) => worth(after, reply, other, depth - 1)));
}

/** The rival's column. Among equal moves it leans to the middle, where most lines cross. */
export function rivalsMove(board: Board, depth: number, random = Math.random): number {
  const rated = openColumns(board).map((column) => {
    const leaning = (random() * 3 - Math.abs(column - (COLUMNS - 1) / 2)) / 10;
    return { column, rating: worth(board, column, "rival", depth) + leaning };
  });
  return rated.reduce((best, one) => (one.rating > best.rating ? one : best)).column;
}
