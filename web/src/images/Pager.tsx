import { ChevronLeft, ChevronRight } from "lucide-react";
import { useEffect } from "react";
import { PAGE } from "../api/atlas";
import { usePlace } from "../navigation/place";
import { number } from "../ui/format";
import { IconButton } from "../ui/IconButton";

/** Shows only for a list of more than one page. */
export function Pager({ total }: { total: number }) {
  const { page, turnTo } = usePlace();
  const last = Math.max(Math.ceil(total / PAGE) - 1, 0);
  // A list may shrink under its last page.
  useEffect(() => {
    if (page > last) turnTo(last);
  });
  if (!last) return null;
  return (
    <nav className="row pager" aria-label="Pages">
      <span className="grow muted">
        {number(page * PAGE + 1)} to {number(Math.min((page + 1) * PAGE, total))}
      </span>
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        disabled={!page}
        onClick={() => turnTo(page - 1)}
      />
      <select
        aria-label="Page"
        value={page}
        onChange={({ target }) => turnTo(Number(target.value))}
      >
        {Array.from({ length: last + 1 }, (_, index) => (
          <option key={index} value={index}>
            Page {number(index + 1)} of {number(last + 1)}
          </option>
        ))}
      </select>
      <IconButton
        icon={ChevronRight}
        label="Next page"
        disabled={page >= last}
        onClick={() => turnTo(page + 1)}
      />
    </nav>
  );
}
