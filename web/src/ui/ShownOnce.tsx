import { Check, Copy } from "lucide-react";
import type { ReactNode } from "react";
import { Problem } from "./Problem";
import { useCopy } from "./useCopy";

/** A link or a token that the server does not keep. */
export function ShownOnce(props: { label: string; secret: string; children: ReactNode }) {
  const { label, secret, children } = props;
  const { copy, copied, error } = useCopy(secret);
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
        <button type="button" onClick={copy}>
          {copied ? <Check /> : <Copy />} {copied ? "Copied" : "Copy"}
        </button>
      </span>
      <Problem error={error} />
    </output>
  );
}
