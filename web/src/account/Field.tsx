import { type ComponentProps, type ReactNode, useId } from "react";

type FieldProps = ComponentProps<"input"> & { label: string; hint?: ReactNode };

export function Field({ label, hint, ...input }: FieldProps) {
  const id = useId();
  return (
    <div className="field grow">
      <label htmlFor={id}>{label}</label>
      <input id={id} required aria-describedby={hint ? `${id}-hint` : undefined} {...input} />
      {hint && (
        <span id={`${id}-hint`} className="muted">
          {hint}
        </span>
      )}
    </div>
  );
}

export const NameField = (props: Partial<FieldProps>) => (
  <Field
    label="Name"
    name="name"
    autoComplete="username"
    autoCapitalize="none"
    spellCheck={false}
    maxLength={64}
    {...props}
  />
);

export const NewPasswordField = ({ label }: { label: string }) => (
  <Field
    label={label}
    name="password"
    type="password"
    autoComplete="new-password"
    minLength={10}
    hint="At least 10 characters, such as a few words."
  />
);
