import { useSearchParams } from "wouter";

/** A choice on the training page, kept in the URL so that reload and Back keep it. */
export function useView(name: string) {
  const [params, setParams] = useSearchParams();
  function choose(value: string) {
    const next = new URLSearchParams(params);
    if (value) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: true });
  }
  return [params.get(name) ?? "", choose] as const;
}
