import { ArrowRight } from "lucide-react";
import { Link } from "wouter";
import { useRun } from "../api/assure";
import { answer, api } from "../api/client";
import { useReviewSummary } from "../api/review";
import { type Search, useSearchChange, useSearchState } from "../api/search";
import { useStatus } from "../api/status";
import { configure } from "../api/strategies";
import { count, number } from "../ui/format";
import { Problem } from "../ui/Problem";

export function RunPanel({ search, finder }: { search: Search; finder: string }) {
  const state = useSearchState().data;
  const start = useSearchChange(async (body: Search) => {
    await configure({ finder: finder.trim() });
    await answer(api.POST("/api/search", { body }));
  });
  const stop = useSearchChange(() => answer(api.DELETE("/api/search")));
  const label = useSearchChange(() => answer(api.POST("/api/search/labels")));
  const undo = useSearchChange(() => answer(api.DELETE("/api/rest")).then(label.reset));
  const { jobs, model_labeled } = useStatus();
  const run = useRun().data;
  const classing = jobs.some(({ kind }) => kind === "cutouts" || kind === "classify");
  const review = useReviewSummary().data;
  if (!state) return null;
  const { running, images = 0, objects = 0, searchable, problem } = state;
  // A new search replaces the open objects, so this waits until they are settled.
  const reviewed = review && review.accepted > 0 && !Object.keys(review.open).length;
  const ready = searchable > 0 && (search.words.length > 0 || search.by_examples);
  return (
    <section className="section find-run" aria-label="Search">
      <Problem
        error={
          start.error ??
          stop.error ??
          label.error ??
          undo.error ??
          (problem ? new Error(problem) : null)
        }
      />
      <output>
        {state.answer && (
          <>
            <strong>
              {running ? "So far" : "Found"} {count(objects, "object")} in {count(images, "image")}
            </strong>
            <span className="muted find-credit">{state.answer.back_end}</span>
          </>
        )}
      </output>
      {running ? (
        <div className="row">
          <progress aria-label="Images searched" value={images} max={searchable} />
          <span className="muted">{number(Math.max(0, searchable - images))}&nbsp;left</span>
          <button onClick={() => stop.mutate()}>Stop</button>
        </div>
      ) : (
        <button
          className="primary"
          disabled={!ready || start.isPending}
          onClick={() => start.mutate(search)}
        >
          {searchable ? `Find in ${count(searchable, "image")}` : "No image is left to label"}
        </button>
      )}
      {reviewed && !running && searchable > 0 && !!state.search?.words?.length && (
        <button
          title="Looks for anything that is like the accepted objects, whatever the detector calls it"
          onClick={() => start.mutate({ ...search, words: [], by_examples: true })}
        >
          Find what the word missed
        </button>
      )}
      {objects > 0 && searchable > 0 && (
        <div className="row">
          <Link className="button grow" href="/auto/review">
            Review them <ArrowRight />
          </Link>
          <button
            className="quiet"
            title={run ? "Undo the run of Label the rest first" : "Stores them as model labels"}
            disabled={!!run || running || classing || label.isPending}
            onClick={() => label.mutate()}
          >
            Label unchecked
          </button>
        </div>
      )}
      {label.data?.images === 0 && <output>No unlabeled image has an object of a class.</output>}
      {run === null && model_labeled > 0 && (
        <div className="row">
          <output className="grow">
            Unchecked model labels in {count(model_labeled, "image")}
          </output>
          <button onClick={() => undo.mutate()}>Undo</button>
        </div>
      )}
    </section>
  );
}
