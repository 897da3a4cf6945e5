import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Problem } from "../ui/Problem";
import "./account.css";

interface Props {
  title: string;
  about?: string;
  tools?: ReactNode;
  children?: ReactNode;
}

export function Panel({ title, about, tools, children }: Props) {
  return (
    <section className="team-panel stack" aria-label={title}>
      <div className="row">
        <div className="grow">
          <h3>{title}</h3>
          {about && <p className="muted">{about}</p>}
        </div>
        {tools}
      </div>
      {children}
    </section>
  );
}

interface RowsProps<Item> {
  of: Pick<UseQueryResult<Item[]>, "data" | "error">;
  none: string;
  children: (item: Item) => ReactNode;
}

/** A list from the server, in each of its states. */
export function Rows<Item>({ of: { data, error }, none, children }: RowsProps<Item>) {
  if (error) return <Problem error={error} />;
  if (!data?.length) return <p className="muted">{data ? none : "Loading…"}</p>;
  return <ul className="team-rows">{data.map(children)}</ul>;
}

/** A row's name, with a line about it. */
export const Caption = ({ name, children }: { name: string; children?: ReactNode }) => (
  <div className="grow">
    <div className="clip">
      <strong>{name}</strong>
    </div>
    {children && <div className="clip muted">{children}</div>}
  </div>
);

export function Avatar({ name }: { name: string }) {
  const letters = Array.from(name);
  const hue = letters.reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)!) % 360, 0);
  return (
    <span className="team-avatar" aria-hidden style={{ background: `oklch(0.47 0.12 ${hue})` }}>
      {letters[0]?.toUpperCase()}
    </span>
  );
}
