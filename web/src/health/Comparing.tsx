import { useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { answer, api } from "../api/client";
import { useJob } from "../api/status";
import { count } from "../ui/format";
import { MAX_READ_UNASKED } from "./limits";
import { Verdict } from "./Verdict";

/** Has the `waiting` images compared, for as long as it is on show. */
export function Comparing({ waiting }: { waiting: number }) {
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => answer(api.POST("/api/duplicates/compare")),
  });
  const job = useJob("compare");
  const unasked = waiting <= MAX_READ_UNASKED;
  useEffect(() => {
    if (unasked) mutate();
  }, [unasked, waiting, mutate]);
  return !error && (unasked || job || isPending) ? (
    <Verdict
      mood="busy"
      title="Looking for resized and recompressed copies…"
      detail={waiting > 1 ? `${count(waiting, "image")} to go.` : ""}
    />
  ) : (
    <Verdict
      mood={error ? "bad" : "unknown"}
      title={`${count(waiting, "image has", "images have")} not been compared yet.`}
      detail={error?.message ?? "That reads each file once, and indexing waits for it."}
    >
      <button onClick={() => mutate()}>Look for copies</button>
    </Verdict>
  );
}
