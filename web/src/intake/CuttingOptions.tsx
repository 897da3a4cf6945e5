import type { AddOptions } from "../api/types";

type Key = "every" | "change" | "tile";

const FIELDS: [Key, string, string, [number, string][]][] = [
  [
    "every",
    "Video frames",
    "Automatic",
    [
      [0, "Every frame"],
      ...[0.2, 0.5, 1, 2, 5, 10, 30, 60].map((s): [number, string] => [s, `Every ${s} s`]),
    ],
  ],
  [
    "change",
    "Keep a frame",
    "If anything has moved",
    [1, 5, 20, 50].map((percent) => [percent / 100, `If ${percent}% of it has changed`]),
  ],
  [
    "tile",
    "Large images",
    "Keep whole",
    [320, 500, 640, 1024, 2048].map((side) => [side, `Cut into tiles of ${side} px`]),
  ],
];

/** How videos become frames, and large images tiles. */
export function CuttingOptions(props: { options: AddOptions; set: (change: AddOptions) => void }) {
  return FIELDS.map(([key, label, unset, choices]) => (
    <label key={key} className={`field cut-${key}`}>
      {label}
      <select
        value={props.options[key] ?? ""}
        onChange={({ target }) => props.set({ [key]: target.value ? Number(target.value) : null })}
      >
        <option value="">{unset}</option>
        {choices.map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </label>
  ));
}
