import { useCallback, useEffect, useState } from "react";
import { createStore, useStore } from "zustand";
import type { ImageCard, LabelClass } from "../api/types";
import { shownBoxes } from "../images/prelabels";
import { outbox, withUnsaved } from "../saving/saves";
import { begin, isUntouched } from "./editing";
import { finished, inProgress, type Verdict } from "./labelling";
import { usePreferences } from "./preferences";
import { type Action, reduce } from "./reducer";
import { detectionsOf, sparesOf } from "./sieve";

/** The model behind a card's pre-labels, or 0. Its thresholds come by another request. */
const versionOf = (card: ImageCard, classes: LabelClass[]) =>
  classes.some(({ threshold }) => threshold !== null) ? (card.model_version ?? 0) : 0;

function open(card: ImageCard, classes: LabelClass[]) {
  const opened = withUnsaved(card);
  const { sieve } = usePreferences.getState();
  const boxes = [...shownBoxes(opened, classes), ...sparesOf(opened, classes)];
  return {
    opened,
    version: versionOf(card, classes),
    // A draft reopens as it was left, wherever the slider has gone since.
    editing: begin(card, boxes, opened.state === "draft" ? { hidden: sieve.hidden } : sieve),
  };
}

/** The editor's state for one image. Each completed edit goes to the outbox. */
export function useEditing(card: ImageCard, classes: LabelClass[]) {
  const [store] = useState(() => createStore(() => open(card, classes)));

  // Until the person acts, the image follows the server: newer labels, or its first pre-labels.
  useEffect(() => {
    const { opened, editing, version } = store.getState();
    if (!isUntouched(editing) || outbox.store.getState()[card.id]) return;
    const arrived = !version && versionOf(card, classes) > 0;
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

  const { opened, editing, version } = useStore(store);
  const latest = versionOf(card, classes);

  function repredict() {
    const detections = detectionsOf({ ...opened, predictions: card.predictions }, classes);
    store.setState({ version: latest });
    dispatch({ type: "repredict", detections });
  }

  const wantsPrelabels = opened.state !== "done" || opened.unchecked.length > 0;
  return {
    opened,
    editing,
    dispatch,
    /** Takes a newer model's pre-labels, if there are any. They never come unasked. */
    repredict: wantsPrelabels && latest > 0 && latest !== version ? repredict : undefined,
    finish: (verdict: Verdict) => {
      const now = store.getState();
      outbox.save(now.opened, finished(verdict, now.editing));
    },
  };
}
