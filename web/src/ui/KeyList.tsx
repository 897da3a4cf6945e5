import "./keys.css";

export type KeyGroups = Record<string, [keys: string[], does: string][]>;

export function KeyList({ groups }: { groups: KeyGroups }) {
  return (
    <div className="keys">
      {Object.entries(groups).map(([title, rows]) => (
        <section key={title} className="stack tight">
          <h3>{title}</h3>
          <dl className="stack tight">
            {rows.map(([keys, does]) => (
              <div key={does} className="row">
                <dt className="row">
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dt>
                <dd className="grow">{does}</dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </div>
  );
}
