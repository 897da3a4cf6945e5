import { ImageOff, SearchX, Shuffle, TextSearch } from "lucide-react";
import { fileUrl } from "../api/client";
import type { PreviewImage, usePreview } from "../api/search";
import type { Job } from "../api/types";
import { classColour } from "../classes/colours";
import { describe } from "../shell/jobs";
import { Empty } from "../ui/Empty";
import { count, number, percent } from "../ui/format";

const IDEAS = ["person", "car", "animal", "vehicle"];
const DROPPED = { faint: "unsure", overlap: "overlapping", part: "inside another", small: "small" };

interface Props {
  preview: ReturnType<typeof usePreview>["data"];
  job?: Job;
  busy: boolean;
  onTry: (words: string[], page?: number) => void;
}

export function PreviewPanel({ preview, job, busy, onTry }: Props) {
  const ideas = (
    <div className="row">
      {IDEAS.map((word) => (
        <button key={word} onClick={() => onTry([word])}>
          {word}
        </button>
      ))}
    </div>
  );
  function instead() {
    if (job || busy) {
      const { text, amount } = job?.step ? describe(job) : { text: "Trying the words", amount: "" };
      return <Empty title={text}>{amount}</Empty>;
    }
    if (!preview) {
      return (
        <Empty icon={TextSearch} title="Name what you are looking for">
          <p>Try a word on a few images first, then search them all. You draw no box.</p>
          {ideas}
        </Empty>
      );
    }
    if (preview.problem) {
      return (
        <Empty icon={SearchX} title="That didn't work">
          <p role="alert">{preview.problem}</p>
          {!preview.finder && ideas}
        </Empty>
      );
    }
    return preview.images?.length ? null : (
      <Empty icon={ImageOff} title="No image is left to label" />
    );
  }
  const message = instead();
  if (message || !preview?.answer) return <div className="find-message">{message}</div>;

  const { back_end, meanings } = preview.answer;
  const words = Object.keys(meanings);
  const fates = preview.images?.flatMap(({ hits }) => hits.map(({ fate }) => fate)) ?? [];
  const total = (wanted: string) => fates.filter((fate) => fate === wanted).length;
  const dropped = Object.entries(DROPPED)
    .filter(([fate]) => total(fate))
    .map(([fate, why]) => `${number(total(fate))} ${why}`);
  return (
    <section className="find-preview" aria-label="Preview">
      <div className="row">
        <output className="grow">
          <strong>{count(total("kept"), "box", "boxes")} kept</strong>
          {dropped.length > 0 && <span className="muted"> · dashed: {dropped.join(", ")}</span>}
        </output>
        <span className="muted clip">Answered by {back_end}</span>
        <button onClick={() => onTry(preview.words, preview.page + 1)}>
          <Shuffle /> Other images
        </button>
      </div>
      <ul className="find-words row">
        {Object.entries(meanings).map(([word, meant], index) => (
          <li key={word} className="row">
            <span className="swatch" style={{ background: classColour(index + 1) }} />
            {word}
            <span className="muted clip" title={meant.join(", ")}>
              {meant.join(", ") !== word.toLowerCase() && `read as ${meant.join(", ")}`}
            </span>
          </li>
        ))}
      </ul>
      <div className="find-samples">
        {preview.images?.map((image) => (
          <Sample key={image.id} image={image} words={words} />
        ))}
      </div>
    </section>
  );
}

function Sample({ image, words }: { image: PreviewImage; words: string[] }) {
  const { id, name, width, height, hits } = image;
  const kept = hits.filter(({ fate }) => fate === "kept");
  const size = Math.max(width, height) / 26;
  return (
    <svg
      viewBox={`0 0 ${width} ${height}`}
      role="img"
      aria-label={`${name}: ${count(kept.length, "box", "boxes")}`}
    >
      <image href={fileUrl(id)} width={width} height={height} />
      {hits.toReversed().map(({ x1, y1, x2, y2, score, word, fate }, index) => (
        <g key={index} className={fate} color={classColour(words.indexOf(word) + 1)}>
          <title>{`${word}, ${percent(score)}`}</title>
          <rect x={x1} y={y1} width={x2 - x1} height={y2 - y1} />
          {fate === "kept" && (
            <text x={x1 + size / 4} y={y1 + size} fontSize={size}>
              {percent(score)}
            </text>
          )}
        </g>
      ))}
    </svg>
  );
}
