import { useMutation } from "@tanstack/react-query";
import { refresh } from "./queries";

/** Makes a hook for changes that stay pending until the queries of these names show the result. */
export const changing = (...names: string[]) =>
  function useChange<Result, Given = void>(mutationFn: (given: Given) => Promise<Result>) {
    return useMutation({ mutationFn, onSettled: () => refresh(...names) });
  };
