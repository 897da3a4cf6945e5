import { useSearchParams } from "wouter";
import { usePeople } from "../api/together";

/** The person that a tab is narrowed to. It lives in the URL. */
export const usePerson = () => useSearchParams()[0].get("person") ?? undefined;

export function PersonSelect() {
  const [, setParams] = useSearchParams();
  const people = usePeople().data ?? [];
  return (
    <select
      aria-label="Person"
      value={usePerson() ?? ""}
      onChange={({ target }) => {
        setParams(target.value ? { person: target.value } : {}, { replace: true });
        target.blur();
      }}
    >
      <option value="">Everyone</option>
      {people.map(({ name }) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}
