import { Link, useLocation } from "wouter";
import { useStatus } from "../api/status";
import { number } from "../ui/format";

const VIEWS = [
  ["/", "Label", /^\/($|label\/)/],
  ["/auto", "Auto-label", /^\/auto/],
  ["/training", "Training", /^\/training/],
  ["/data", "Data", /^\/data/],
] as const;

export function Views() {
  const [location] = useLocation();
  const { unreadable } = useStatus();
  return (
    <nav className="views row" aria-label="Views">
      {VIEWS.map(([href, name, paths]) => (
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
