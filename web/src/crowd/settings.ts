import type { CampaignSettings } from "../api/campaigns";

export interface NumberField {
  name: Exclude<keyof CampaignSettings, "shared_network" | "borrow_labels" | "seed">;
  label: string;
  min: number;
  max?: number;
  /** Whether it may be a fraction, and whether it is shown as a percentage. */
  unit?: "seconds" | "percent";
  /** What an empty field means. */
  blank?: string;
}

const seconds = { min: 0, max: 120, unit: "seconds" } as const;

export const BASIC: NumberField[] = [
  { name: "batch", label: "Corrected images per round", min: 1, max: 10_000 },
  { name: "max_marked", label: "Stop after marking", min: 1, blank: "No limit" },
];

export const PACE: NumberField[] = [
  { name: "yes_no_seconds", label: "Yes or no", ...seconds },
  { name: "count_seconds", label: "How many", ...seconds },
  { name: "mark_seconds", label: "Mark the objects", ...seconds },
];

export const ADVANCED: NumberField[] = [
  { name: "confidence", label: "Sureness of a verdict, %", min: 90, max: 99.99, unit: "percent" },
  { name: "most_people", label: "People before a reviewer", min: 3, max: 25 },
  { name: "checks", label: "Images checked at a time", min: 1, max: 10_000 },
  { name: "recheck", label: "Retired images rechecked, %", min: 0, max: 100, unit: "percent" },
  { name: "joins_per_hour", label: "Joins an hour from one address", min: 1, max: 100_000 },
  { name: "tasks_per_minute", label: "Tasks a minute for one person", min: 1, max: 100_000 },
];

const scale = ({ unit }: NumberField) => (unit === "percent" ? 100 : 1);
const tidy = (value: number) => Number(value.toPrecision(12));

export function shown(field: NumberField, settings: CampaignSettings) {
  const value = settings[field.name];
  return typeof value === "number" ? tidy(value * scale(field)) : "";
}

export function readSettings(form: FormData): CampaignSettings {
  const numbers = [...BASIC, ...PACE, ...ADVANCED].map((field) => {
    const text = form.get(field.name);
    return [field.name, text ? tidy(Number(text) / scale(field)) : null] as const;
  });
  return { ...Object.fromEntries(numbers), shared_network: form.has("shared_network") };
}
