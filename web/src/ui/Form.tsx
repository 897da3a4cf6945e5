import type { ComponentProps } from "react";

export type Values = (name: string) => string;

type Props = Pick<ComponentProps<"form">, "className" | "children" | "aria-label"> & {
  onSend: (value: Values, form: HTMLFormElement) => void;
};

/** Its fields may keep their own values, as password managers expect. */
export function Form({ onSend, className = "stack", ...rest }: Props) {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        onSend((name) => (data.get(name) as string | null) ?? "", event.currentTarget);
      }}
      {...rest}
    />
  );
}
