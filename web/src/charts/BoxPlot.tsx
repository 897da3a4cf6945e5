import type { Confidence } from "../api/training";
import { percent } from "../ui/format";
import { Part, stretch } from "./ClassRows";

interface Props {
  name: string;
  spread: Confidence;
  onSelect: (low: number, high: number) => void;
}

/** Scores from 0 to 1. The box, and the stretch on either side of it, can be chosen. */
export function BoxPlot({ name, spread, onSelect }: Props) {
  const { least, q1: low, median, q3: high, most, outliers } = spread;
  const parts = [
    [`least sure quarter, up to ${percent(low)}`, 0, low],
    [`middle half, ${percent(low)} to ${percent(high)}`, low, high],
    [`surest quarter, from ${percent(high)}`, high, 1],
  ] as const;
  return (
    <>
      <i className="track" />
      {outliers.map((score) => (
        <i key={score} className="outlier" style={{ left: `${score * 100}%` }} />
      ))}
      <i className="whiskers" style={stretch(least, most)} />
      <i className="quartiles" style={stretch(low, high)} />
      <i className="median" style={{ left: `${median * 100}%` }} />
      {parts.map(([text, from, to]) => (
        <Part
          key={text}
          label={`${name}: ${text}`}
          from={from}
          to={to}
          onSelect={() => onSelect(from, to)}
        />
      ))}
    </>
  );
}

/** The numbers under the rows' gridlines. Each row says its own to a screen reader. */
export const ScoreAxis = () => (
  <div className="score-axis muted" aria-hidden>
    {[0, 0.5, 1].map((score) => (
      <span key={score}>{percent(score)}</span>
    ))}
  </div>
);
