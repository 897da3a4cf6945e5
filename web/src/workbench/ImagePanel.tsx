import { Images, TriangleAlert, X } from "lucide-react";
import { useStatus } from "../api/status";
import { ImageList } from "../images/ImageList";
import { Notice } from "../images/Notice";
import { Pager } from "../images/Pager";
import { SuggestHere } from "../images/SuggestHere";
import { useList } from "../navigation/lists";
import { useMapOptions } from "../navigation/options";
import { type ListName, LISTS, usePlace } from "../navigation/place";
import { Only } from "../shell/Only";
import { Empty } from "../ui/Empty";
import { IconButton } from "../ui/IconButton";

const TABS: ListName[] = ["suggested", "selection", "done", "draft", "skipped", "all"];
const SPLITS: ListName[] = ["all", "val", "test"];

const WHEN_EMPTY: Record<ListName, string> = {
  suggested: "The images most worth labeling appear here.",
  selection: "Drag around points on the map to see their images.",
  done: "Images that you finish appear here.",
  draft: "Images that you start but don’t finish appear here.",
  skipped: "Images that you skip appear here.",
  all: "The pool has no images.",
  val: "The project has no validation images.",
  test: "The project has no test images.",
  recheck: "Every done image is checked for every class.",
};

export function ImagePanel({ onPoint }: { onPoint: (id: number | undefined) => void }) {
  const { list, showList, select } = usePlace();
  const { round } = useStatus();
  const { ids, images, total, listing, error } = useList();
  const filtered = useMapOptions().filter && list !== "suggested" && list !== "selection";
  const tab = SPLITS.includes(list) ? "all" : list;
  const memory = `scroll ${list} ${list === "suggested" ? round : ids?.[0]}`;
  return (
    <section className="image-panel" aria-label="Images">
      <nav className="tabs" aria-label="Lists of images">
        {TABS.map((name) => (
          <button key={name} aria-current={name === tab} onClick={() => showList(name)}>
            {LISTS[name]}
          </button>
        ))}
      </nav>
      {tab === "all" && <Splits />}
      <div className="list-body">
        {images && ids?.length ? (
          <ImageList
            key={memory}
            ids={ids}
            images={images}
            total={total ?? 0}
            memory={memory}
            onPoint={onPoint}
          >
            <Only to="reviewer">
              {(list === "selection" || (list === "all" && filtered)) && (
                <SuggestHere images={images} waiting={listing?.waiting ?? 0} />
              )}
            </Only>
            {list === "selection" && (
              <IconButton icon={X} label="Clear selection" onClick={() => select([])} />
            )}
          </ImageList>
        ) : ids ? (
          <Empty icon={Images} title="No images here">
            {filtered ? "No image of this list meets the filter." : WHEN_EMPTY[list]}
          </Empty>
        ) : error ? (
          <Empty icon={TriangleAlert} title="Can’t list the images">
            {error.message}
          </Empty>
        ) : (
          <Empty title="Loading" />
        )}
      </div>
      {total !== undefined && <Pager total={total} />}
      <Notice />
    </section>
  );
}

function Splits() {
  const { list, showList } = usePlace();
  const { splits } = useStatus();
  const present = SPLITS.filter((name) => name === "all" || splits[name]);
  if (present.length === 1) return null;
  return (
    <nav className="row splits" aria-label="Splits">
      {present.map((name) => (
        <button
          key={name}
          className="quiet"
          aria-pressed={name === list}
          onClick={() => showList(name)}
        >
          {name === "all" ? "Pool" : LISTS[name]}
        </button>
      ))}
    </nav>
  );
}
