import type { Duplicates } from "../api/health";
import { Thumbnail } from "../images/Thumbnail";
import { usePlace } from "../navigation/place";
import { count } from "../ui/format";
import { SPLITS } from "./splits";

export function Group({ group: { exact, leak, size, images } }: { group: Duplicates }) {
  const { openImage } = usePlace();
  const ids = images.map(({ id }) => id);
  return (
    <li className="stack tight">
      <div className="row">
        <span className="grow">
          {count(size, exact ? "identical file" : "near copy", exact ? undefined : "near copies")}
        </span>
        {leak && <span className="mark leak">Leak</span>}
      </div>
      <div className="copies">
        {/* They come by split, so the two ends show a leak. The editor steps through them all. */}
        {[images[0]!, images.at(-1)!].map(({ id, name, path, split }) => (
          <button key={id} title={path} onClick={() => openImage(id, ids, "all")}>
            <Thumbnail id={id} />
            <span className="row">
              <i className={`swatch in-${split}`} /> {SPLITS[split]}
            </span>
            <span className="clip muted">{name}</span>
          </button>
        ))}
      </div>
    </li>
  );
}
