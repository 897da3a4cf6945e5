import { ScanSearch, SkipForward } from "lucide-react";
import { useCard } from "../api/cards";
import type { Suggestion } from "../api/types";
import { Only } from "../shell/Only";
import { IconButton } from "../ui/IconButton";
import { Thumbnail } from "./Thumbnail";

export const PICTURE_HEIGHT = 128;

interface TileActions {
  onOpen: (id: number) => void;
  onPoint: (id: number | undefined) => void;
  /** With `range`, every image from the one ticked last. */
  onTick: (id: number, range: boolean) => void;
  onSimilar: (id: number) => void;
  onSkip: (id: number) => void;
}

interface Props extends TileActions {
  id: number;
  suggestion?: Suggestion;
  ticked: boolean;
}

export function Tile({ id, suggestion, ticked, ...on }: Props) {
  const card = useCard(id).data;
  const name = card?.name ?? "Loading…";
  const open = card?.state === "unlabeled" || card?.state === "draft";
  return (
    <div
      className={ticked ? "tile-slot ticked" : "tile-slot"}
      onPointerEnter={() => on.onPoint(id)}
      onPointerLeave={() => on.onPoint(undefined)}
    >
      <button
        className="tile"
        style={{ gridTemplateRows: `${PICTURE_HEIGHT}px auto auto` }}
        title={suggestion?.reason}
        onClick={({ shiftKey, ctrlKey, metaKey }) =>
          shiftKey || ctrlKey || metaKey ? on.onTick(id, shiftKey) : on.onOpen(id)
        }
      >
        <Thumbnail id={id} />
        <span className="row">
          {suggestion && open && <span className="swatch triangle" title="Suggested" />}
          <span className="clip">{name}</span>
        </span>
        {suggestion && <span className="reason muted">{suggestion.reason}</span>}
      </button>
      <input
        type="checkbox"
        aria-label={`Tick ${name}`}
        checked={ticked}
        onChange={({ nativeEvent }) => on.onTick(id, (nativeEvent as MouseEvent).shiftKey)}
      />
      {card?.split === "pool" && (
        <span className="tile-actions floating" style={{ top: PICTURE_HEIGHT - 32 }}>
          <IconButton icon={ScanSearch} label="More like this" onClick={() => on.onSimilar(id)} />
          {open && (
            <Only to="reviewer">
              <IconButton
                icon={SkipForward}
                label={suggestion ? "Skip, and suggest another" : "Skip this image"}
                onClick={() => on.onSkip(id)}
              />
            </Only>
          )}
        </span>
      )}
    </div>
  );
}
