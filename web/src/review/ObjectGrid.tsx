/* oxlint-disable jsx-a11y/prefer-tag-over-role -- No element gives a grid of pictures to choose from. */
import { Check, CircleHelp, Tag, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useClasses } from "../api/queries";
import type { ObjectQuery } from "../api/review";
import { ClassSearch } from "../classes/ClassSearch";
import { useClassNumbers } from "../editor/useClassNumbers";
import { count, number } from "../ui/format";
import { once, useKeys } from "../ui/useKeys";
import { Inspector } from "./Inspector";
import { ObjectTile } from "./ObjectTile";
import { Sheet, useTileScale } from "./Sheet";
import { tell } from "./steps";
import { useLayout } from "./useLayout";
import { useVerdicts } from "./useVerdicts";

const TILE = 118;
const CAPTION = 20;

interface Props {
  query: ObjectQuery;
  heading: ReactNode;
  /** What shows while the list is empty. */
  children: ReactNode;
}

/** Cut-outs, a screenful at a time. Give it a new `key` with each new query. */
export function ObjectGrid({ query, heading, children }: Props) {
  const layout = useLayout(TILE * useTileScale(), (width) => width + CAPTION);
  const grid = useVerdicts(query, layout.size, layout.columns);
  const { page, selection, current, acceptable, judge } = grid;
  const [naming, setNaming] = useState(false);
  const open = (query.verdict ?? "open") === "open";

  function acceptRest() {
    if (!layout.isVisible()) tell("The pictures are still loading.");
    else if (open) grid.give(acceptable, "accepted");
  }

  const reject = once(() => judge("rejected"));
  useClassNumbers(useClasses(), (classId) => judge("accepted", classId));
  useKeys({
    ...(current && {
      a: once(() => judge("accepted")),
      x: reject,
      delete: reject,
      backspace: reject,
      u: once(() => judge("unsure")),
      o: once(() => judge("open")),
      c: () => setNaming(true),
      enter: once(acceptRest),
    }),
  });

  const actions = (
    <>
      <button disabled={!current} onClick={() => judge("accepted")}>
        <Check /> <span>Accept</span> <kbd>A</kbd>
      </button>
      <button disabled={!current} onClick={() => judge("rejected")}>
        <X /> <span>Reject</span> <kbd>X</kbd>
      </button>
      <button disabled={!current} onClick={() => judge("unsure")}>
        <CircleHelp /> <span>Can’t tell</span> <kbd>U</kbd>
      </button>
      <button disabled={!current} aria-expanded={naming} onClick={() => setNaming(!naming)}>
        <Tag /> <span>Class</span> <kbd>C</kbd>
      </button>
      {naming && (
        <div className="floating class-choice stack tight" onBlur={() => setNaming(false)}>
          <strong>Accept {count(selection.chosen.size || 1, "object")} as</strong>
          <ClassSearch
            label="Class name"
            autoFocus
            onPick={(classId) => {
              setNaming(false);
              judge("accepted", classId);
            }}
            onCancel={() => setNaming(false)}
          />
        </div>
      )}
    </>
  );
  return (
    <Sheet
      heading={heading}
      pages={grid}
      layout={layout}
      nextOffset={grid.nextOffset}
      empty={children}
      actions={actions}
      note={selection.chosen.size > 0 && `${number(selection.chosen.size)} selected`}
      primary={
        open && (
          <button className="primary" disabled={!acceptable.length} onClick={acceptRest}>
            Accept{" "}
            {selection.chosen.size
              ? "these"
              : acceptable.length === page?.items.length
                ? "all"
                : "the other"}{" "}
            {number(acceptable.length)} <kbd>Enter</kbd>
          </button>
        )
      }
    >
      <div
        className="fill sheet-tiles"
        style={layout.style}
        role="listbox"
        aria-label="Objects"
        aria-multiselectable
        aria-activedescendant={current && `object-${current.id}`}
        tabIndex={0}
      >
        {page?.items.map((object, index) => (
          <ObjectTile
            key={object.id}
            object={object}
            mark={grid.marks[object.id]}
            chosen={selection.chosen.has(index)}
            current={object === current}
            {...grid.pointerOn(index)}
          />
        ))}
      </div>
      {current && <Inspector object={current} />}
    </Sheet>
  );
}
