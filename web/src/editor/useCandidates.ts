import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { answer, api, ofImage } from "../api/client";
import { useConnection } from "../api/status";
import type { ImageCard } from "../api/types";
import { area } from "./geometry";
import type { Candidate } from "./snapping";

/** In a picture that it makes nothing of, the general detector proposes the whole picture. */
const WHOLE_PICTURE = 0.9;

/** The boxes that a click can snap to. */
export function useCandidates({ id, width, height, predictions }: ImageCard): Candidate[] {
  const indexed = useConnection(({ status }) => status?.indexed);
  const { data: proposals, refetch } = useQuery({
    queryKey: ["proposals", id],
    queryFn: () => answer(api.GET("/api/images/{image_id}/proposals", { params: ofImage(id) })),
  });
  const lacking = proposals?.length === 0;
  // Any image that has been indexed since the last try may be this one.
  useEffect(() => {
    if (lacking) void refetch();
  }, [lacking, indexed, refetch]);
  return useMemo(() => {
    const objects = proposals?.filter((rect) => area(rect) < WHOLE_PICTURE * width * height);
    return [...predictions, ...(objects ?? [])];
  }, [predictions, proposals, width, height]);
}
