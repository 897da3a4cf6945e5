import { useQuery } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { useMay } from "../api/me";
import { queryClient } from "../api/queries";
import { useClassChange } from "./useClassChange";

const queryKey = ["classes", "deleted"];

/** An owner's restorable classes: names by id. One that is also in use is partly deleted. */
export const useRestorable = (): Record<string, string> =>
  useQuery({
    queryKey,
    queryFn: () => answer(api.GET("/api/classes/deleted")),
    enabled: useMay("owner"),
  }).data ?? {};

export const useRestore = () =>
  useClassChange(async (class_id: number) => {
    const params = { path: { class_id } };
    const classes = await answer(api.POST("/api/classes/{class_id}/restore", { params }));
    // Or the class would pass for partly deleted until the status tells of the change.
    await queryClient.invalidateQueries({ queryKey });
    return classes;
  });
