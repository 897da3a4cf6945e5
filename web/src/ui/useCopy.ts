import { useMutation } from "@tanstack/react-query";

/** Copies a text to the clipboard, and says whether the present one is there. */
export function useCopy(text: string) {
  const { mutate, isSuccess, variables, error } = useMutation({
    mutationFn: (given: string) => navigator.clipboard.writeText(given),
  });
  return { copy: () => mutate(text), copied: isSuccess && variables === text, error };
}
