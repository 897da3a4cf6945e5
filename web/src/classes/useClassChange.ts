import { useMutation } from "@tanstack/react-query";
import { queryClient } from "../api/queries";
import type { LabelClass } from "../api/types";

/** A request that changes the classes, and is answered with all of them. */
export function useClassChange<Input>(change: (input: Input) => Promise<LabelClass[]>) {
  return useMutation({
    mutationFn: change,
    onSuccess: (classes) => queryClient.setQueryData(["classes"], classes),
  });
}
