import { useState } from "react";
import { answer, api } from "../api/client";
import { type Search, useSearchChange, usePreview, useSearchState } from "../api/search";
import { useJob } from "../api/status";
import { configure, useSettings } from "../api/strategies";
import { Loading } from "../ui/Loading";
import { Problem } from "../ui/Problem";
import { ClassingPanel } from "./ClassingPanel";
import { PreviewPanel } from "./PreviewPanel";
import { RunPanel } from "./RunPanel";
import { SievePanel } from "./SievePanel";
import { parseWords } from "./words";
import { WordsPanel } from "./WordsPanel";
import "./finding.css";

const FRESH: Search = {
  words: [],
  by_examples: false,
  confidence: null,
  overlap: 0.6,
  drop_parts: false,
  min_area: 0,
};
const SOURCES = [
  [false, "The word", "Each word is a class."],
  [true, "Examples", "For classes that no word tells apart."],
] as const;

export function FindTab() {
  const state = useSearchState();
  const settings = useSettings();
  const error = state.error ?? settings.error;
  if (error || !state.data || !settings.data) return <Loading what="the search" error={error} />;
  return <Find last={{ ...FRESH, ...state.data.search }} saved={settings.data.finder} />;
}

function Find({ last, saved }: { last: Search; saved: string }) {
  const [options, setOptions] = useState(last);
  const [text, setText] = useState(last.words.join(", "));
  const [finder, setFinder] = useState(saved);
  const [pane, setPane] = useState<"Preview" | "Examples">("Preview");
  const search = { ...options, words: parseWords(text) };
  const change = (more: Partial<Search>) => setOptions({ ...options, ...more });
  const preview = usePreview(search);
  const sample = useSearchChange(async ({ words, page }: { words: string[]; page: number }) => {
    await configure({ finder: finder.trim() });
    await answer(api.POST("/api/search/sample", { body: { words, page } }));
  });
  const job = useJob("preview");
  const tried = preview.data?.finder === saved ? preview.data.answer : undefined;

  function tryWords(words = search.words, page = preview.data?.page ?? 0) {
    setPane("Preview");
    setText(words.join(", "));
    sample.mutate({ words, page });
  }

  return (
    <div className="find">
      <div className="find-steps">
        <div className="sidebar">
          <WordsPanel {...{ text, setText, finder, setFinder }} onTry={() => tryWords()} />
          <SievePanel search={search} usual={tried?.confidence} onChange={change} />
          <fieldset className="section choices find-source">
            <legend>Take the class from</legend>
            {SOURCES.map(([value, name, hint]) => (
              <label key={name} className="row">
                <input
                  type="radio"
                  name="source"
                  checked={options.by_examples === value}
                  onChange={() => {
                    change({ by_examples: value });
                    setPane(value ? "Examples" : "Preview");
                  }}
                />
                {name} <span className="muted">{hint}</span>
              </label>
            ))}
          </fieldset>
        </div>
        <RunPanel search={search} finder={finder} />
      </div>
      <div className="find-main">
        <div className="row">
          {(["Preview", "Examples"] as const).map((name) => (
            <button
              key={name}
              className="quiet"
              aria-pressed={pane === name}
              onClick={() => setPane(name)}
            >
              {name}
            </button>
          ))}
        </div>
        <Problem error={sample.error ?? preview.error} />
        {pane === "Examples" ? (
          <ClassingPanel />
        ) : (
          <PreviewPanel preview={preview.data} job={job} busy={sample.isPending} onTry={tryWords} />
        )}
      </div>
    </div>
  );
}
