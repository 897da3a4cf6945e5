import { useCallback, useEffect, useState } from "react";
import { createStore, useStore } from "zustand";
import type { ImageCard, LabelClass } from "../api/types";
import { isPrelabel, prelabelsOf, shownBoxes } from "../images/prelabels";
import { outbox } from "../saving/saves";
import { finished, inProgress, type Verdict } from "./labelling";
import { type Action, begin, isUntouched, reduce } from "./reducer";

/** An image as it is opened: with the edit that is still on its way, if there is one. */
function open(card: ImageCard, classes: LabelClass[]) {
  const unsaved = outbox.store.getState()[card.id];
  const opened = unsaved
    ? { ...card, ...unsaved.edits.at(-1), revision: unsaved.revision, unchecked: [] }
    : card;
  return { opened, editing: begin(card, shownBoxes(opened, classes)) };
}

/** The editor's state for one image. Each completed edit goes to the outbox. */
export function useEditing(card: ImageCard, classes: LabelClass[]) {
  const [store] = useState(() => createStore(() => open(card, classes)));

  // Until the person acts, the image follows the server: newer labels, or its first pre-labels.
  useEffect(() => {
    const { opened, editing } = store.getState();
    if (!isUntouched(editing) || outbox.store.getState()[card.id]) return;
    const arrived = !editing.boxes.some(isPrelabel) && prelabelsOf(card, classes).length > 0;
    const newer =
      card.revision > opened.revision || card.unchecked.join() !== opened.unchecked.join();
    if (newer || arrived) store.setState(open(card, classes));
  }, [store, card, classes]);

  const dispatch = useCallback(
    (action: Action) => {
      const { opened, editing: before } = store.getState();
      const editing = reduce(before, action);
      store.setState({ editing });
      if (editing.boxes !== before.boxes) outbox.save(opened, inProgress(opened, editing));
    },
    [store],
  );

  return {
    ...useStore(store),
    dispatch,
    finish: (verdict: Verdict) => {
      const { opened, editing } = store.getState();
      outbox.save(opened, finished(verdict, editing.boxes));
    },
  };
}
