import { useMemo, useState } from "react";
import { filterFor, type Heat, type MapSummary, useMapPoints } from "../api/atlas";
import { useCard } from "../api/cards";
import { useUtility } from "../api/strategies";
import { useImageActions } from "../images/actions";
import { Thumbnail } from "../images/Thumbnail";
import { useList } from "../navigation/lists";
import { useMapOptions } from "../navigation/options";
import { type ListName, usePlace } from "../navigation/place";
import { useSelecting } from "../navigation/selecting";
import { count, percent } from "../ui/format";
import { Problem } from "../ui/Problem";
import type { Point, Rect } from "../viewport/view";
import { Basis } from "./Basis";
import { described, thinned } from "./describing";
import { holds, windowOf } from "./detail";
import { HeatLayer } from "./HeatLayer";
import { LassoMap } from "./LassoMap";
import { type Dot, dotsOf, type Layer, LAYERS } from "./marks";
import { combine, type Keys } from "./picking";
import { PreviewNote } from "./Preview";

const MOST = 20_000;
const ROOM_FOR_BASIS = 0.06;
const NONE: number[] = [];
/** The lists whose images stand out on the map. */
const OUTLINED: ListName[] = ["selection", "done", "draft", "skipped", "recheck"];

interface Props {
  summary: MapSummary;
  heat?: Heat | null;
  /** An image that is pointed at elsewhere on the page. */
  highlight?: number;
}

/** A fair sample of the whole map and, once zoomed in, another of the part in view. */
export function MapView({ summary, heat, highlight }: Props) {
  const place = usePlace();
  const { images, ids = NONE, listing } = useList();
  const { colouring, hidden, filter } = useMapOptions();
  const { similar } = useImageActions();
  const selecting = useSelecting();
  const utility = useUtility(colouring === "utility").data;
  const [window, setWindow] = useState<Rect>();

  const selection = (OUTLINED.includes(place.list) && images) || NONE;
  const named = Array.isArray(selection) ? selection : undefined;
  const large = summary.images > MOST;
  const off = (Object.keys(LAYERS) as Layer[]).filter((layer) => hidden.has(layer));
  const wanted = {
    most: MOST,
    filter,
    // A small map has all its points already, whatever is selected or hidden.
    selection: named && !(large && named.length) ? undefined : filterFor(selection),
    hidden: large ? off : [],
    scored: large && colouring !== "label" && colouring !== "cluster",
  };
  const { data: whole, error } = useMapPoints(wanted);
  const zoomed = large && !!window && !holds(window, summary.bounds);
  const part = useMapPoints({ ...wanted, window }, zoomed);
  const detail = zoomed ? part.data : undefined;
  const dots = useMemo(
    () =>
      dotsOf(
        [detail, whole].filter((points) => !!points),
        colouring,
        hidden,
        utility,
      ),
    [detail, whole, colouring, hidden, utility],
  );
  const selected = useMemo(
    () => new Set(named ?? dots.filter((dot) => dot.selected).map(({ id }) => id)),
    [named, dots],
  );
  const bounds = useMemo(() => {
    const { y1, y2 } = summary.bounds;
    return { ...summary.bounds, y2: y2 + (large ? ROOM_FOR_BASIS * (y2 - y1) : 0) };
  }, [summary.bounds, large]);
  const inView = detail ?? whole;
  const [shown, all] = [inView?.id.length ?? 0, inView?.in_view[0] ?? 0];

  function lasso(outline: Point[], keys: Keys) {
    const caught = { ...filter, polygon: thinned(outline), hidden: off };
    selecting.select(described(selection, caught, keys));
  }

  function pick(id: number, keys: Keys) {
    if (named) place.select(combine(named, [id], keys));
    else selecting.select(described(selection, { ids: [id] }, keys));
  }

  const [x, y] = listing?.place[listing.id.indexOf(highlight ?? -1)] ?? [];
  return (
    <>
      <LassoMap
        label={`Map of ${count(summary.images, "image")}`}
        // Another layout starts unzoomed: the old spot means nothing in it.
        memory={`map ${JSON.stringify(summary.layout)}`}
        bounds={bounds}
        dots={dots}
        crowd={large ? shown : undefined}
        sampled={shown < all}
        selected={selected}
        highlight={x === undefined ? undefined : { id: highlight!, x, y: y! }}
        onLasso={lasso}
        onPick={pick}
        onClear={() => place.select([])}
        onView={large ? (view, size) => setWindow(windowOf(view, size)) : undefined}
        onOpen={(id) => place.openImage(id, ids.includes(id) ? ids : [id])}
        onSimilar={(id) => similar.mutate([id])}
        underlay={(view) => heat && <HeatLayer heat={heat} view={view} />}
        picture={(id) => <Thumbnail id={id} cropped />}
        preview={(dot) => <ImagePreview {...dot} />}
      />
      <Basis shown={shown} all={all} heat={heat}>
        <Problem error={error ?? part.error ?? selecting.error} />
      </Basis>
    </>
  );
}

function ImagePreview({ id, confidence = NaN }: Dot) {
  const name = useCard(id).data?.name;
  return (
    <>
      <Thumbnail id={id} />
      <span className="clip">{name}</span>
      <PreviewNote>{confidence >= 0 && `${percent(confidence)} confidence`}</PreviewNote>
    </>
  );
}
