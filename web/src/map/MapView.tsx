import type { Heat } from "../api/atlas";
import { useCard } from "../api/cards";
import type { MapPoints } from "../api/types";
import { Thumbnail } from "../images/Thumbnail";
import { count, percent } from "../ui/format";
import { HeatLayer } from "./HeatLayer";
import { LassoMap } from "./LassoMap";
import type { Dot } from "./marks";
import { PreviewNote } from "./Preview";

interface Props {
  points: MapPoints;
  dots: Dot[];
  heat?: Heat | null;
  selection: number[];
  /** An image that is pointed at elsewhere on the page. */
  highlight?: number;
  onSelect: (ids: number[]) => void;
  onOpen: (id: number) => void;
  onSimilar: (id: number) => void;
}

export function MapView({ heat, ...props }: Props) {
  const { points } = props;
  return (
    <LassoMap
      {...props}
      label={`Map of ${count(points.id.length, "image")}`}
      // Another layout starts unzoomed: the old spot means nothing in it.
      memory={`map ${JSON.stringify(points.layout)}`}
      underlay={(view) => heat && <HeatLayer heat={heat} view={view} />}
      picture={(id) => <Thumbnail id={id} cropped />}
      preview={(id) => (
        <ImagePreview id={id} confidence={points.confidence[points.id.indexOf(id)]} />
      )}
    />
  );
}

function ImagePreview({ id, confidence }: { id: number; confidence?: number | null }) {
  const name = useCard(id).data?.name;
  return (
    <>
      <Thumbnail id={id} />
      <span className="clip">{name}</span>
      <PreviewNote>
        {typeof confidence === "number" && `${percent(confidence)} confidence`}
      </PreviewNote>
    </>
  );
}
