import { useState } from "react";
import { useMay } from "../api/me";
import { Form } from "../ui/Form";

const BACK_ENDS: Record<string, [name: string, hint: string]> = {
  "": ["Built-in detector", "Knows 80 everyday things, and groups such as animal or vehicle."],
  "google/owlv2-base-patch16-ensemble": ["OWLv2", "Any word. A download, and slow without a GPU."],
  "IDEA-Research/grounding-dino-tiny": [
    "Grounding DINO",
    "Any phrase. A download, and slow without a GPU.",
  ],
  "facebook/sam3": ["SAM 3", "Any phrase. A large, gated download that wants a GPU."],
};
const OWN = "own";

interface Props {
  text: string;
  setText: (text: string) => void;
  finder: string;
  setFinder: (finder: string) => void;
  onTry: () => void;
}

export function WordsPanel({ text, setText, finder, setFinder, onTry }: Props) {
  const administrator = useMay("administrator");
  const [own, setOwn] = useState(!Object.hasOwn(BACK_ENDS, finder));
  return (
    <Form className="section" aria-label="Words" onSend={onTry}>
      <h2>
        <label htmlFor="find-words">What to find</label>
      </h2>
      <div className="row">
        <input
          id="find-words"
          className="grow"
          placeholder="car, bus"
          autoComplete="off"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <button>Try</button>
      </div>
      <select
        aria-label="Back end"
        disabled={!administrator}
        title={administrator ? undefined : "An administrator chooses the model."}
        value={own ? OWN : finder}
        onChange={({ target: { value } }) => {
          setOwn(value === OWN);
          setFinder(value === OWN ? "" : value);
        }}
      >
        {Object.entries(BACK_ENDS).map(([model, [name]]) => (
          <option key={model} value={model}>
            {name}
          </option>
        ))}
        <option value={OWN}>Other weights…</option>
      </select>
      {own && (
        <input
          aria-label="Hub id or folder"
          placeholder="Hub id or folder"
          required
          readOnly={!administrator}
          value={finder}
          onChange={(event) => setFinder(event.target.value)}
        />
      )}
      <p className="muted">{own ? "Of SAM 3, OWLv2 or Grounding DINO." : BACK_ENDS[finder]?.[1]}</p>
    </Form>
  );
}
