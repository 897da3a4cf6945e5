import { Link, useLocation } from "wouter";
import { useMay, useMe } from "../api/me";
import { useStatus } from "../api/status";
import { number } from "../ui/format";

const VIEWS = [
  ["/", "Label", /^\/($|label\/)/],
  ["/auto", "Auto-label", /^\/auto/],
  ["/training", "Training", /^\/training/],
  ["/serving", "Serving", /^\/serving/],
  ["/people", "People", /^\/people/],
  ["/data", "Data", /^\/data/],
] as const;

export function Views() {
  const [location] = useLocation();
  const { unreadable } = useStatus();
  const hidden = [!useMay("owner") && "/serving", !useMe().team && "/people"];
  return (
    <nav className="views row" aria-label="Views">
      {VIEWS.filter(([href]) => !hidden.includes(href)).map(([href, name, paths]) => (
        <Link key={href} href={href} aria-current={paths.test(location) ? "page" : undefined}>
          {name}
          {href === "/data" && unreadable > 0 && (
            <span className="mark" title="Files that have changed or gone">
              {number(unreadable)}
            </span>
          )}
        </Link>
      ))}
    </nav>
  );
}
