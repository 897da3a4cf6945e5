import { useMutation } from "@tanstack/react-query";
import { navigate } from "../navigation/navigate";
import { answer, api } from "../api/client";
import { queryClient } from "../api/queries";
import type { Example } from "../api/review";

/** Starts a search for more like a box, and goes to where its results will show. */
export function useFindMore() {
  return useMutation({
    mutationFn: ({ image_id, class_id, x1, y1, x2, y2 }: Example) =>
      answer(api.POST("/api/review/like", { body: { image_id, class_id, x1, y1, x2, y2 } })),
    async onSuccess(search) {
      await queryClient.cancelQueries({ queryKey: ["objects", "like"] });
      queryClient.setQueryData(["objects", "like"], search);
      navigate("/auto/review?show=like");
    },
  });
}
