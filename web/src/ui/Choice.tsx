import type { ReactNode } from "react";
import "./choice.css";

interface Props {
  label: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
  /** A line that says what the choice does. */
  children?: ReactNode;
}

export function Choice({ label, checked, disabled, onChange, children }: Props) {
  return (
    <label className="choice-line">
      <input
        type="checkbox"
        checked={checked}
        disabled={disabled}
        onChange={(event) => onChange(event.target.checked)}
      />
      {label}
      {children && <span className="muted">{children}</span>}
    </label>
  );
}
