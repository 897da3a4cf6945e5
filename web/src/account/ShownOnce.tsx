import { useMutation } from "@tanstack/react-query";
import { Check, Copy } from "lucide-react";
import type { ReactNode } from "react";
import { Problem } from "../ui/Problem";

/** A link or a token that the server does not keep. */
export function ShownOnce(props: { label: string; secret: string; children: ReactNode }) {
  const { label, secret, children } = props;
  const copy = useMutation({ mutationFn: (text: string) => navigator.clipboard.writeText(text) });
  const copied = copy.isSuccess && copy.variables === secret;
  return (
    <output className="report stack tight">
      <span>{children} It is shown only now.</span>
      <span className="row">
        <input
          className="grow"
          readOnly
          aria-label={label}
          value={secret}
          onFocus={({ target }) => target.select()}
        />
        <button type="button" onClick={() => copy.mutate(secret)}>
          {copied ? <Check /> : <Copy />} {copied ? "Copied" : "Copy"}
        </button>
      </span>
      <Problem error={copy.error} />
    </output>
  );
}
