import { Link, useLocation } from "wouter";

const VIEWS = [
  ["/", "Label", /^\/($|label\/)/],
  ["/auto", "Auto-label", /^\/auto/],
  ["/training", "Training", /^\/training/],
] as const;

export function Views() {
  const [location] = useLocation();
  return (
    <nav className="views row" aria-label="Views">
      {VIEWS.map(([href, name, paths]) => (
        <Link key={href} href={href} aria-current={paths.test(location) ? "page" : undefined}>
          {name}
        </Link>
      ))}
    </nav>
  );
}
