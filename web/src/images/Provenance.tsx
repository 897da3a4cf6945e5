import { Film, Grid2x2 } from "lucide-react";
import type { ImageCard } from "../api/types";
import { clock } from "../ui/format";

const fileName = (path: string) => path.split(/[/\\]/).at(-1);

/** Where a frame or a tile was cut from. */
export function Provenance({ card: { frame, tile } }: { card: ImageCard }) {
  return (
    <>
      {frame && (
        <span className="provenance muted" title={frame.video}>
          <Film /> <span className="clip">{fileName(frame.video)}</span> at {clock(frame.seconds)}
        </span>
      )}
      {tile && (
        <span
          className="provenance muted"
          title={`Of ${tile.image}. Box the part of an object that you see: an export joins the parts.`}
        >
          <Grid2x2 /> Tile at {tile.x}, {tile.y}
        </span>
      )}
    </>
  );
}
