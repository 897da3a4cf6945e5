import { useSearchChange, useClassing } from "../api/search";
import { configure, type Settings, useSettings } from "../api/strategies";
import { Only } from "../shell/Only";
import { Card } from "../ui/Card";
import { count } from "../ui/format";
import { Options } from "../ui/Options";
import { Problem } from "../ui/Problem";
import { ExampleImages } from "./ExampleImages";
import { Threshold } from "./Threshold";

const METHODS = [
  ["centroid", "Nearest centroid"],
  ["projector", "Projector"],
  ["linear", "Linear classifier"],
] as const;
const DETAILS: Record<string, string> = {
  "154,1": "Quick",
  "224,2": "Fine: 4 times the work",
  "336,4": "Finest: 20 times the work",
};
const EMBEDDERS: Record<string, string> = {
  "facebook/dinov2-small": "DINOv2 small",
  "facebook/dinov2-base": "DINOv2 base",
};

export function ClassingPanel() {
  const settings = useSettings().data;
  if (!settings) return null;
  return (
    <div className="find-classing">
      <ExampleImages />
      <div className="stack">
        <Threshold settings={settings} />
        <Methods settings={settings} />
      </div>
    </div>
  );
}

function Methods({ settings }: { settings: Settings }) {
  const report = useClassing().data;
  const save = useSearchChange(configure);
  const detail = `${settings.cutout_side},${settings.cutout_turns}`;
  const tools = (
    <>
      <Only to="administrator">
        <Pick
          label="Cut-out model"
          names={EMBEDDERS}
          value={settings.cutout_embedder}
          onChange={(cutout_embedder) => save.mutate({ cutout_embedder })}
        />
      </Only>
      <Pick
        label="Detail"
        names={DETAILS}
        value={detail}
        onChange={(value) => {
          const [cutout_side, cutout_turns] = value.split(",").map(Number);
          save.mutate({ cutout_side, cutout_turns });
        }}
      />
    </>
  );
  const examples = Object.values(report?.examples ?? {}).reduce((sum, more) => sum + more, 0);
  return (
    <Card title="What decides the class" tools={tools}>
      <Problem error={save.error} />
      <dl className="find-methods">
        {METHODS.map(([method, name]) => (
          <div key={method} className={report?.method === method ? "chosen" : undefined}>
            <dt>
              {name}
              {report?.method === method && " · in use"}
            </dt>
            <dd>{report?.held_out[method]?.toFixed(2) ?? "–"}</dd>
          </div>
        ))}
      </dl>
      <p className="muted">
        {report &&
          `From ${count(examples, "example")} and ${count(report.rejected, "rejection")}. `}
        {report?.held_out.linear === undefined
          ? "The three are compared once six images hold examples of two classes, or rejections."
          : "The figures are macro-F1 on held-out examples."}
      </p>
    </Card>
  );
}

interface PickProps {
  label: string;
  names: Record<string, string>;
  value: string;
  onChange: (value: string) => void;
}

function Pick({ label, names, value, onChange }: PickProps) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      <Options labels={{ ...names, [value]: names[value] ?? "Custom" }} />
    </select>
  );
}
