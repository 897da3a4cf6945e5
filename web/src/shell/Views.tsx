import { Link, useLocation } from "wouter";
import { covers, useMe } from "../api/me";
import { useStatus } from "../api/status";
import { number } from "../ui/format";

/** Each with the role that it needs. */
const VIEWS = [
  ["/", "Label", /^\/($|label\/)/, "labeler"],
  ["/auto", "Auto-label", /^\/auto/, "reviewer"],
  ["/training", "Training", /^\/training/, "reviewer"],
  ["/data", "Data", /^\/data/, "owner"],
  ["/crowd", "Crowd", /^\/crowd/, "reviewer"],
  ["/serving", "Serving", /^\/serving/, "owner"],
  ["/people", "People", /^\/people/, "labeler"],
] as const;

export function Views() {
  const [location] = useLocation();
  const { unreadable } = useStatus();
  const { role, team } = useMe();
  const shown = VIEWS.filter(
    ([href, , , needs]) => covers(role, needs) && (team || href !== "/people"),
  );
  return (
    <nav className="views row" aria-label="Views">
      {shown.map(([href, name, paths]) => (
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
