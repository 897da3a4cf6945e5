import { Field, type FieldProps } from "../ui/Field";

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
