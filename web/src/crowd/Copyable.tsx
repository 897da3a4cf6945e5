import { Check, Copy, ExternalLink } from "lucide-react";
import { Problem } from "../ui/Problem";
import { useCopy } from "../ui/useCopy";

interface Props {
  label: string;
  text: string;
  /** Whether it is a link that can be tried out. */
  opens?: boolean;
}

export function Copyable({ label, text, opens }: Props) {
  const { copy, copied, error } = useCopy(text);
  const word = copied ? "Copied" : "Copy";
  return (
    <div className="row end">
      <label className="field grow">
        {label}
        <input readOnly value={text} onFocus={({ target }) => target.select()} />
      </label>
      <button className="copy" aria-label={`${word}: ${label}`} onClick={copy}>
        {copied ? <Check /> : <Copy />} {word}
      </button>
      {opens && (
        <a className="button" href={text} target="_blank" aria-label={`Open: ${label}`}>
          <ExternalLink /> Open
        </a>
      )}
      <Problem error={error} />
    </div>
  );
}
