import type { CSSProperties, ReactNode } from "react";
import { classColour } from "../classes/colours";
import { useArrowKeys } from "./useArrowKeys";
import "./charts.css";

export interface ClassRow {
  id: number;
  name: string;
  /** What the name's button selects, and the row's figures, in words. */
  description: string;
  onSelect: () => void;
  plot: ReactNode;
  figure: string;
}

/** A chart with a row for each class. It scrolls when there are many. */
export function ClassRows({ label, rows }: { label: string; rows: ClassRow[] }) {
  const keys = useArrowKeys<HTMLUListElement>();
  return (
    <ul className="class-rows" aria-label={label} {...keys}>
      {rows.map(({ id, name, description, onSelect, plot, figure }) => (
        <li key={id} style={{ "--colour": classColour(id) } as CSSProperties}>
          <button className="name" aria-label={description} title={description} onClick={onSelect}>
            <span className="clip">{name}</span>
          </button>
          <span className="plot">{plot}</span>
          <span className="muted">{figure}</span>
        </li>
      ))}
    </ul>
  );
}

/** The style of an element that covers a stretch of its row, given in shares. */
export const stretch = (from: number, to: number) => ({
  left: `${from * 100}%`,
  width: `${(to - from) * 100}%`,
});

interface PartProps {
  label: string;
  from: number;
  to: number;
  className?: string;
  onSelect: () => void;
}

export const Part = ({ label, from, to, className, onSelect }: PartProps) => (
  <button
    className={className}
    style={stretch(from, to)}
    aria-label={label}
    title={label}
    onClick={onSelect}
  />
);
