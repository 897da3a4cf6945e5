import { useClasses } from "../api/queries";
import { useView } from "./useView";

/** The class that the page is focused on, if any. */
export function useFocus() {
  const [id, choose] = useView("of");
  return [useClasses().find((known) => String(known.id) === id), choose] as const;
}

export function ClassSelect({ label, none }: { label: string; none: string }) {
  const classes = useClasses();
  const [focus, choose] = useFocus();
  return (
    <select aria-label={label} value={focus?.id ?? ""} onChange={(e) => choose(e.target.value)}>
      <option value="">{none}</option>
      {classes.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  );
}
