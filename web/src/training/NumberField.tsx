interface Props {
  label: string;
  range: [number, number];
  /** It may be left empty, which is 0. */
  automatic?: boolean;
  value: number;
  onChange: (value: number) => void;
}

export function NumberField({ label, range: [min, max], automatic, value, onChange }: Props) {
  return (
    <label className="field number-field">
      {label}
      <input
        type="number"
        {...{ min, max }}
        required={!automatic}
        placeholder={automatic ? "automatic" : undefined}
        value={value || ""}
        onChange={(event) => onChange(Number(event.target.value))}
      />
    </label>
  );
}
