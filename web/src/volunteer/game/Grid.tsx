import { ROWS } from "./four";
import { type Match, winningLine } from "./match";

export function Grid({ match, onDrop }: { match: Match; onDrop: (column: number) => void }) {
  const line = winningLine(match);
  const wins = (column: number, row: number) => line?.some(([c, r]) => c === column && r === row);
  return (
    <fieldset className={line ? "board decided" : "board"} aria-label="Board">
      {match.board.map((discs, column) => (
        <button
          key={column}
          aria-label={`Column ${column + 1}: ${discs.join(", ") || "empty"}`}
          aria-disabled={discs.length === ROWS}
          onClick={() => onDrop(column)}
        >
          {Array.from({ length: ROWS }, (_, row) => (
            <span key={row}>
              {discs[row] && (
                <i
                  className={`disc ${discs[row]}`}
                  data-winning={wins(column, row) || undefined}
                  data-latest={(column === match.last && row === discs.length - 1) || undefined}
                  style={{ "--fall": ROWS - row } as object}
                />
              )}
            </span>
          ))}
        </button>
      ))}
    </fieldset>
  );
}
