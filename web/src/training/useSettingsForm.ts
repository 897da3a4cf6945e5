import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { configure, type Settings } from "../api/strategies";

/** Settings as a form has them. Only those that were changed are sent. */
export function useSettingsForm(saved: Settings, onSaved: () => void) {
  const [changes, setChanges] = useState<Partial<Settings>>({});
  const changed = Object.entries(changes).filter(
    ([key, to]) => to !== saved[key as keyof Settings],
  );
  const save = useMutation({
    mutationFn: () => configure(Object.fromEntries(changed)),
    onSuccess: onSaved,
  });
  return {
    settings: { ...saved, ...changes },
    change: (more: Partial<Settings>) => setChanges({ ...changes, ...more }),
    save,
  };
}
