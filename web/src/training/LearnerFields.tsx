import { useMay } from "../api/me";
import { type LearnerInfo, type TrainOptions, useLearners } from "../api/training";
import { Problem } from "../ui/Problem";
import { NumberField } from "./NumberField";

export const FAST = "fast";

export interface Chosen {
  learner: string;
  weights: string;
  /** 0 leaves it to the learner, as for `side`. */
  epochs: number;
  side: number;
}

export const byDefault = (learner: string): Chosen => ({
  learner,
  weights: "",
  epochs: 0,
  side: 0,
});

export const asOptions = ({ learner, weights, epochs, side }: Chosen): TrainOptions => ({
  learner,
  weights: weights.trim() || null,
  epochs: epochs || null,
  side: side || null,
});

interface Props {
  legend: string;
  value: Chosen;
  onChange: (value: Chosen) => void;
  fullOnly?: boolean;
}

/** The learner, and what a full detector starts from. */
export function LearnerFields({ legend, value, onChange, fullOnly }: Props) {
  const { data: learners = [], error } = useLearners();
  const administrator = useMay("administrator");
  const { weights } = learners.find(({ name }) => name === value.learner) ?? {};
  return (
    <>
      <fieldset className="learners">
        <legend>{legend}</legend>
        {learners
          .filter(({ name }) => !fullOnly || name !== FAST)
          .map((learner) => (
            <Learner
              key={learner.name}
              learner={learner}
              checked={learner.name === value.learner}
              onChoose={() => onChange(byDefault(learner.name))}
            />
          ))}
      </fieldset>
      <Problem error={error} />
      {weights && (
        <div className="row end">
          <label className="field grow">
            Start from
            <input
              spellCheck={false}
              disabled={!administrator}
              title="A hub id, or a folder or file on the server"
              placeholder={weights}
              value={value.weights}
              onChange={(event) => onChange({ ...value, weights: event.target.value })}
            />
          </label>
          <NumberField
            label="Epochs"
            range={[1, 10_000]}
            automatic
            value={value.epochs}
            onChange={(epochs) => onChange({ ...value, epochs })}
          />
          <NumberField
            label="Image size, px"
            range={[64, 2048]}
            automatic
            value={value.side}
            onChange={(side) => onChange({ ...value, side })}
          />
        </div>
      )}
    </>
  );
}

function Learner(props: { learner: LearnerInfo; checked: boolean; onChoose: () => void }) {
  const { title, summary, obstacle } = props.learner;
  return (
    <label className="choice-line">
      <input
        type="radio"
        name="learner"
        checked={props.checked}
        disabled={!!obstacle}
        onChange={props.onChoose}
      />
      {title}
      <span className="muted">{obstacle ?? summary}</span>
    </label>
  );
}
