import type { ReactNode } from "react";

/** Figures under their names. `children` are further entries. */
export const FigureList = (props: { figures: Record<string, string>; children?: ReactNode }) => (
  <dl className="figures">
    {Object.entries(props.figures).map(([name, value]) => (
      <div key={name}>
        <dt>{name}</dt>
        <dd>{value}</dd>
      </div>
    ))}
    {props.children}
  </dl>
);
