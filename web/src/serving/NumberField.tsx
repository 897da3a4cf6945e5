interface Props {
  label: string;
  value: number;
  min: number;
  max: number;
  onChange: (value: number) => void;
}

/** A whole number that takes effect on Enter, or when the field is left. */
export function NumberField({ label, value, min, max, onChange }: Props) {
  function commit(field: HTMLInputElement) {
    if (field.reportValidity() && field.valueAsNumber !== value) onChange(field.valueAsNumber);
  }
  return (
    <label className="row">
      <span className="grow">{label}</span>
      <input
        key={value}
        type="number"
        required
        {...{ min, max, defaultValue: value }}
        onBlur={({ currentTarget }) =>
          currentTarget.validity.valid ? commit(currentTarget) : (currentTarget.value = `${value}`)
        }
        onKeyDown={({ key, currentTarget }) => key === "Enter" && commit(currentTarget)}
      />
    </label>
  );
}
