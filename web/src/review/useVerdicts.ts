import { useState } from "react";
import { answer, api, cutoutUrl } from "../api/client";
import type { ObjectCard, ObjectQuery, Verdict } from "../api/review";
import { count } from "../ui/format";
import { at, targets } from "./selection";
import { takeStep, tell } from "./steps";
import { usePages } from "./usePages";
import { useSelection } from "./useSelection";

/** A verdict that was given on this page. */
export interface Mark {
  verdict: Verdict;
  classId: number | null;
  saved: boolean;
}

const SAID: Record<Verdict, string> = {
  accepted: "accepted",
  rejected: "rejected",
  unsure: "set aside as “can’t tell”",
  open: "opened again",
};

/** A page of objects, what is chosen on it, and the verdicts on them. */
export function useVerdicts(query: ObjectQuery, size: number, columns: number) {
  const [marks, setMarks] = useState<Record<number, Mark | undefined>>({});
  const mark = (ids: number[], value: (id: number) => Mark | undefined) =>
    setMarks((old) => ({ ...old, ...Object.fromEntries(ids.map((id) => [id, value(id)])) }));

  const pages = usePages<ObjectCard>({
    size,
    async load(offset, limit) {
      const body = { ...query, offset, limit };
      const { objects, total } = await answer(api.POST("/api/review/objects", { body }));
      return { items: objects, total };
    },
    pictureOf: (object) => cutoutUrl(object.image_id, object),
    onTurn(fresh) {
      mark(
        fresh.map(({ id }) => id),
        () => undefined,
      );
      select(at(0));
    },
  });
  const { page } = pages;
  const items = page?.items ?? [];
  const { selection, select, pointerOn } = useSelection(items.length, columns);

  function give(wanted: ObjectCard[], verdict: Verdict, classId?: number) {
    const classOf = (one: ObjectCard) => classId ?? marks[one.id]?.classId ?? one.class_id;
    const objects = wanted.filter((one) => verdict !== "accepted" || classOf(one) !== null);
    if (!page || !wanted.length) return;
    if (!objects.length) return tell("“Other” needs a class: press its number, or C.");
    // The class goes along as it was shown, as the model may propose another by now.
    const classes = new Map(objects.map((one) => [one.id, classOf(one)]));
    const ids = [...classes.keys()];
    const marked = (saved: boolean) => (id: number) => ({
      verdict,
      classId: classes.get(id)!,
      saved,
    });
    const asBefore = (id: number) => marks[id] && { ...marks[id], saved: true };
    mark(ids, marked(false));

    const waiting = items.flatMap(({ id }, index) => (marks[id] || classes.has(id) ? [] : index));
    select(
      at(waiting.find((index) => index >= selection.cursor) ?? waiting[0] ?? selection.cursor),
    );
    void takeStep(async () => {
      const body = { ids, verdict, class_id: [...classes.values()] };
      const { step, changed, left } = await answer(
        api.POST("/api/review/verdicts", { body }),
      ).catch((error: unknown) => {
        mark(ids, asBefore);
        throw error;
      });
      mark(changed, marked(true));
      mark(left, asBefore);
      if (!waiting.length) void pages.turn(page.offset);
      const rest = left.length ? ` ${count(left.length, "was", "were")} settled elsewhere.` : "";
      const text = `${count(changed.length, "object")} ${SAID[verdict]}.${rest}`;
      if (step === null) return { text };
      async function undo() {
        const params = { path: { step: step! } };
        const back = await answer(api.POST("/api/review/verdicts/{step}/undo", { params }));
        mark(back.changed, asBefore);
        pages.restore(page!);
        select(at(items.indexOf(objects[0]!)));
        return `Took back the verdict on ${count(back.changed.length, "object")}.`;
      }
      return { text, undo };
    });
  }

  const unmarked = items.filter(({ id }) => !marks[id]);
  const staying = items.filter(({ id, verdict }) => (marks[id]?.verdict ?? verdict) === verdict);
  return {
    ...pages,
    marks,
    selection,
    pointerOn,
    current: items[selection.cursor],
    /** What Enter accepts. A selection narrows it, or one meant for rejecting would go unnoticed. */
    acceptable: unmarked.filter(
      (one) =>
        one.class_id !== null &&
        (!selection.chosen.size || selection.chosen.has(items.indexOf(one))),
    ),
    /** Where the next page starts, now that some of this one have left the list. */
    nextOffset: (page?.offset ?? 0) + staying.length,
    give,
    judge: (verdict: Verdict, classId?: number) =>
      give(
        targets(selection).flatMap((index) => items[index] ?? []),
        verdict,
        classId,
      ),
  };
}
