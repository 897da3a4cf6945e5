import { Images } from "lucide-react";
import { useSuggestions } from "../api/queries";
import { useStatus } from "../api/status";
import { ImageGrid } from "../images/ImageGrid";
import { useListIds } from "../navigation/lists";
import { type ListName, LISTS, usePlace } from "../navigation/place";
import { Empty } from "../ui/Empty";
import { count } from "../ui/format";

const WHEN_EMPTY: Record<ListName, string> = {
  suggested: "The images most worth labeling appear here.",
  selection: "Drag around points on the map to see their images.",
  done: "Images that you finish appear here.",
  draft: "Images that you start but don’t finish appear here.",
  skipped: "Images that you skip appear here.",
  all: "Images appear here as they reach the map.",
  recheck: "Every done image is checked for every class.",
};

export function ImagePanel({ onPoint }: { onPoint: (id: number | undefined) => void }) {
  const { list, showList, openImage, select } = usePlace();
  const { round } = useStatus();
  const ids = useListIds();
  const suggestions = useSuggestions().data;
  const reasons =
    list === "suggested" ? new Map(suggestions?.map(({ id, reason }) => [id, reason])) : undefined;
  const tabs = (Object.keys(LISTS) as ListName[]).filter((name) => name !== "recheck");
  const memory = `scroll ${list} ${list === "suggested" ? round : ids?.[0]}`;
  return (
    <section className="image-panel" aria-label="Images">
      <nav className="tabs" aria-label="Lists of images">
        {tabs.map((name) => (
          <button key={name} aria-current={name === list} onClick={() => showList(name)}>
            {LISTS[name]}
          </button>
        ))}
      </nav>
      {ids?.length ? (
        <>
          <div className="row list-head">
            <span className="grow muted">{count(ids.length, "image")}</span>
            {list === "selection" && (
              <button className="quiet" onClick={() => select([])}>
                Clear selection
              </button>
            )}
          </div>
          <ImageGrid
            key={memory}
            ids={ids}
            reasons={reasons}
            memory={memory}
            onOpen={(id) => openImage(id, ids)}
            onPoint={onPoint}
          />
        </>
      ) : ids ? (
        <Empty icon={Images} title="No images here">
          {WHEN_EMPTY[list]}
        </Empty>
      ) : (
        <Empty title="Loading" />
      )}
    </section>
  );
}
