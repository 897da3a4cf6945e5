import type { ReactNode } from "react";

interface Props {
  title: string;
  /** Controls beside the title. */
  tools?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

export function Card({ title, tools, wide, children }: Props) {
  return (
    <section className={wide ? "report-card wide" : "report-card"} aria-label={title}>
      <div className="row">
        <h2 className="grow">{title}</h2>
        {tools}
      </div>
      {children}
    </section>
  );
}

/** Stands in for a chart, and says why there is none. */
export const Note = ({ children }: { children: ReactNode }) => (
  <p className="chart-note muted">{children}</p>
);
