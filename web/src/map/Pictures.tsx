import type { ReactNode } from "react";
import { type Size, toContent, toScreen, type View } from "../viewport/view";
import type { Dot } from "./marks";
import { placeOf, spacedOut } from "./picking";

export const PICTURE_SIDE = 68;
const GAP = 4;
const MOST_IN_VIEW = 600;

/** The dots that give way to their picture: as many as fit, once few enough are in view. */
export function picturesIn(dots: Dot[], view: View, { width, height }: Size): Dot[] {
  const [left, top] = toContent(view, [-PICTURE_SIDE, -PICTURE_SIDE]);
  const [right, bottom] = toContent(view, [width + PICTURE_SIDE, height + PICTURE_SIDE]);
  const seen = dots.filter(({ x, y }) => x > left && x < right && y > top && y < bottom);
  return seen.length > MOST_IN_VIEW ? [] : spacedOut(seen, (PICTURE_SIDE + GAP) / view.k);
}

interface Props {
  dots: Dot[];
  view: View;
  selected: ReadonlySet<number>;
  picture: (id: number) => ReactNode;
}

export function Pictures({ dots, view, selected, picture }: Props) {
  return dots.map((dot) => {
    const [left, top] = toScreen(view, placeOf(dot));
    const standing = selected.has(dot.id) ? "chosen" : selected.size ? "faded" : "";
    return (
      <span
        key={dot.id}
        className={`map-picture ${standing}`}
        style={{ left, top, width: PICTURE_SIDE, height: PICTURE_SIDE, borderColor: dot.colour }}
      >
        {picture(dot.id)}
      </span>
    );
  });
}
