import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Images } from "../api/atlas";
import { answer, api } from "../api/client";
import { useClasses } from "../api/queries";
import { useConfidence, useRound } from "../api/training";
import { BoxPlot, ScoreAxis } from "../charts/BoxPlot";
import { type ClassRow, ClassRows, Part } from "../charts/ClassRows";
import { usePlace } from "../navigation/place";
import { resolve } from "../navigation/selecting";
import { count, number, percent } from "../ui/format";
import { Problem } from "../ui/Problem";

/** With more classes than fit, those that need attention come first. */
const MANY = 6;

const boxes = (amount: number) => count(amount, "box", "boxes");
/** By their ids, as they come in an order: the least sure first. */
const openImages = (class_id: number, low?: number, high?: number) =>
  answer(
    api.GET("/api/confidence/{class_id}", { params: { path: { class_id }, query: { low, high } } }),
  );
const doneImages = (label_id: number, this_round?: boolean) =>
  resolve({ state: "done", label_id, this_round });

/** Confidence and balance by class. Every part of both charts selects its images. */
export function ModelView() {
  const classes = useClasses();
  const confidence = useConfidence();
  const balance = useRound().data?.balance ?? [];
  const { select } = usePlace();
  const [search, setSearch] = useState("");
  const { mutate, error } = useMutation({
    mutationFn: async (request: Promise<Images>) => {
      const images = await request;
      if (Array.isArray(images) && !images.length)
        throw new Error("There are no such images at present.");
      return images;
    },
  });
  const choose = (request: Promise<Images>) => mutate(request, { onSuccess: select });
  const many = classes.length > MANY;
  const names = new Map(classes.map(({ id, name }) => [id, name]));
  const matches = (name = "") => name && name.toLowerCase().includes(search.trim().toLowerCase());
  const shown = <T extends { class_id: number }>(items: T[], rank: (item: T) => number) =>
    items
      .filter((item) => matches(names.get(item.class_id)))
      .sort((a, b) => (many ? rank(a) - rank(b) : 0))
      .map((item) => ({ id: item.class_id, name: names.get(item.class_id)!, item }));

  const spreads = shown(confidence.data?.classes ?? [], ({ median }) => median).map(
    ({ id, name, item }): ClassRow => ({
      id,
      name,
      description: `${name}: ${boxes(item.boxes)} found, median confidence ${percent(item.median)}`,
      figure: percent(item.median),
      onSelect: () => choose(openImages(id)),
      plot: (
        <BoxPlot
          name={name}
          spread={item}
          onSelect={(low, high) => choose(openImages(id, low, high))}
        />
      ),
    }),
  );

  const most = Math.max(0, ...balance.map(({ earlier, current }) => earlier + current));
  const bars = shown(balance, ({ earlier, current }) => earlier + current).map(
    ({ id, name, item: { earlier, current } }): ClassRow => ({
      id,
      name,
      description: `${name}: ${boxes(earlier + current)} labelled`,
      figure: number(earlier + current),
      onSelect: () => choose(doneImages(id)),
      plot: (
        [
          ["earlier", "from earlier rounds", 0, earlier],
          ["current", "from this round", earlier, current],
        ] as const
      ).map(
        ([part, when, from, amount]) =>
          amount > 0 && (
            <Part
              key={part}
              className={part}
              label={`${name}: ${boxes(amount)} ${when}`}
              from={from / most}
              to={(from + amount) / most}
              onSelect={() => choose(doneImages(id, part === "current"))}
            />
          ),
      ),
    }),
  );

  if (!most) return null;
  return (
    <>
      {many && (
        <input
          type="search"
          aria-label="Find a class in the charts"
          placeholder={`Find among ${classes.length} classes`}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      {!!confidence.data?.classes.length && (
        <>
          <div className="row chart-head">
            <h3 className="grow">Confidence</h3>
            <span className="muted">in {count(confidence.data.images, "unlabeled image")}</span>
          </div>
          <ClassRows label="Confidence by class" rows={spreads} />
          <ScoreAxis />
        </>
      )}
      <div className="row chart-head">
        <h3 className="grow">Balance</h3>
        <span className="swatch earlier" /> <span className="muted">earlier</span>
        <span className="swatch current" /> <span className="muted">this round</span>
      </div>
      <ClassRows label="Class balance" rows={bars} />
      {!bars.length && <p className="muted">No class has that name.</p>}
      <Problem error={error ?? confidence.error} />
    </>
  );
}
