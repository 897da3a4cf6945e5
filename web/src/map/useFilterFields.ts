import { FILTERS, useMapOptions } from "../navigation/options";
import { usePlace } from "../navigation/place";

/** Ties form fields to the filter in the URL. */
export function useFilterFields() {
  const { params, change } = useMapOptions();
  const { list } = usePlace();
  // These two lists are never filtered, so the matches show in another.
  const reveal = list === "suggested" || list === "selection" ? { show: "all" } : {};
  return {
    field: (name: (typeof FILTERS)[number]) => ({
      value: params.get(name) ?? "",
      onChange: ({ target }: { target: { value: string } }) =>
        change({ [name]: target.value, ...reveal }),
    }),
    clear: () => change(Object.fromEntries(FILTERS.map((name) => [name, ""]))),
  };
}
