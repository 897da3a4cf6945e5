import { percent } from "./format";
import "./slider.css";

interface Props {
  label: string;
  range: [least: number, most: number];
  value: number;
  /** In place of the value as a percentage. */
  text?: string;
  disabled?: boolean;
  onChange: (value: number) => void;
}

export function Slider({ label, range, value, text = percent(value), disabled, onChange }: Props) {
  return (
    <label className="slider">
      {label}
      <span className="muted" aria-hidden>
        {text}
      </span>
      <input
        type="range"
        min={range[0]}
        max={range[1]}
        step={0.01}
        value={value}
        aria-valuetext={text}
        disabled={disabled}
        onChange={(event) => onChange(event.target.valueAsNumber)}
      />
    </label>
  );
}
