import { Eye, EyeOff, RotateCcw, Sparkles } from "lucide-react";
import type { LabelClass } from "../api/types";
import { IconButton } from "../ui/IconButton";
import { Slider } from "../ui/Slider";
import { useKeys } from "../ui/useKeys";
import { clamp } from "../viewport/view";
import { prefer } from "./preferences";
import type { Dispatch } from "./reducer";
import type { Sieve } from "./sieve";

/** A card holds no detection below the lower end. */
const RANGE: [number, number] = [0.02, 1];
const KEY_STEP = 0.05;

interface Props {
  sieve: Sieve;
  classes: LabelClass[];
  dispatch: Dispatch;
  onRepredict?: () => void;
}

export function PrelabelPanel({ sieve, classes, dispatch, onRepredict }: Props) {
  const { hidden, threshold } = sieve;
  const learned = classes.flatMap((known) => known.threshold ?? []).toSorted((a, b) => a - b);
  const value = threshold ?? learned[learned.length >> 1] ?? 0.5;

  function change(part: Partial<Sieve>) {
    const changed = { ...sieve, ...part };
    prefer({ sieve: changed });
    dispatch({ type: "sift", sieve: changed });
  }

  const toggle = () => change({ hidden: !hidden });
  const slide = (to: number) => change({ hidden: false, threshold: clamp(to, ...RANGE) });
  useKeys({
    h: toggle,
    ",": () => slide(value - KEY_STEP),
    ".": () => slide(value + KEY_STEP),
    r: () => onRepredict?.(),
  });
  return (
    <section className="section" aria-label="Pre-labels">
      <div className="row heading">
        <h2 className="grow">Pre-labels</h2>
        {onRepredict && (
          <button
            className="newer"
            title="Replace the pre-labels with a newer model’s (R)"
            onClick={onRepredict}
          >
            <Sparkles /> Use newer
          </button>
        )}
        <IconButton
          icon={RotateCcw}
          label="Back to each class’s own threshold"
          disabled={threshold === undefined}
          onClick={() => change({ threshold: undefined })}
        />
        <IconButton
          icon={hidden ? EyeOff : Eye}
          label="Hide pre-labels (H)"
          aria-pressed={hidden}
          onClick={toggle}
        />
      </div>
      <Slider
        label="Minimum confidence"
        range={RANGE}
        value={value}
        text={threshold === undefined ? "automatic" : undefined}
        disabled={hidden}
        onChange={slide}
      />
    </section>
  );
}
