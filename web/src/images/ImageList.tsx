import { ScanSearch } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { Images } from "../api/atlas";
import { useSuggestions } from "../api/queries";
import { usePlace } from "../navigation/place";
import { Only } from "../shell/Only";
import { count, number } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { useImageActions } from "./actions";
import { ImageGrid } from "./ImageGrid";
import { sweep, useSweeping } from "./sweeping";
import { Tile } from "./Tile";
import { useTicks } from "./useTicks";

interface Props {
  /** The page on show, of a list of `total` `images`. */
  ids: number[];
  images: Images;
  total: number;
  memory: string;
  onPoint: (id: number | undefined) => void;
  /** Controls for the list's head, shown while nothing is ticked. */
  children?: ReactNode;
}

/** A list's images, and what can be done to those that are ticked. */
export function ImageList({ ids, images, total, memory, onPoint, children }: Props) {
  const { list, openImage } = usePlace();
  const { similar, mark } = useImageActions();
  const batch = useSuggestions().data;
  const suggestions = useMemo(() => new Map(batch?.map((entry) => [entry.id, entry])), [batch]);
  const { ticked, isTicked, beyond, tick, tickAll, untick } = useTicks(ids, images, total);
  const sweeping = useSweeping((state) => !!state.step);

  const settle = (verdict: "empty" | "skipped") => ({
    disabled: mark.isPending || sweeping,
    onClick: () =>
      beyond
        ? void sweep(images, total, verdict).then(untick)
        : mark.mutate({ ids: ticked, verdict }, { onSuccess: untick }),
  });

  return (
    <>
      <div className="row list-head">
        <input
          type="checkbox"
          aria-label="Tick all"
          title="Tick all"
          checked={ticked.length === ids.length}
          ref={(box) => {
            if (box) box.indeterminate = ticked.length > 0 && ticked.length < ids.length;
          }}
          onChange={() => (ticked.length ? untick() : tickAll())}
        />
        {ticked.length ? (
          <>
            <strong className="grow">{number(beyond ? total : ticked.length)} ticked</strong>
            <Only to="reviewer">
              <button {...settle("empty")}>Mark “nothing here”</button>
              <button {...settle("skipped")}>Skip</button>
            </Only>
            {list !== "val" && list !== "test" && (
              <IconButton
                icon={ScanSearch}
                label="More like these"
                onClick={() => similar.mutate(ticked, { onSuccess: untick })}
              />
            )}
          </>
        ) : (
          <>
            <span className="grow muted">{count(total, "image")}</span>
            {children}
          </>
        )}
      </div>
      <ImageGrid ids={ids} memory={memory} captioned={suggestions}>
        {(id) => (
          <Tile
            key={id}
            id={id}
            suggestion={suggestions.get(id)}
            ticked={isTicked(id)}
            onOpen={() => openImage(id, ids)}
            onPoint={onPoint}
            onTick={tick}
            onSimilar={() => similar.mutate([id])}
            onSkip={() => mark.mutate({ ids: [id], verdict: "skipped" })}
          />
        )}
      </ImageGrid>
    </>
  );
}
