import { answer, api } from "../api/client";
import { cleanName } from "./matching";
import { useClassChange } from "./useClassChange";

/** Turns a name into a class. A name that is in use gives the class that has it. */
export function useAddClass() {
  const { mutate, error } = useClassChange((name: string) =>
    answer(api.POST("/api/classes", { body: { name } })),
  );
  const add = (name: string, onAdded: (classId: number) => void) =>
    mutate(name, {
      onSuccess: (classes) =>
        onAdded((classes.find((known) => known.name === cleanName(name)) ?? classes.at(-1)!).id),
    });
  return { add, error };
}
