import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { answer, api } from "./client";
import type { Schemas } from "./types";
import { changing } from "./useChange";

export type Histogram = Schemas["Histogram"];
export type PreviewImage = Schemas["PreviewImage"];
export type Search = Required<Schemas["Search"]>;

// These keys start with "objects", so they go stale whenever objects, labels or settings change.

export const useSearchState = () =>
  useQuery({ queryKey: ["objects", "search"], queryFn: () => answer(api.GET("/api/search")) });

export const usePreview = ({ confidence, overlap, drop_parts, min_area }: Search) => {
  const body = { confidence, overlap, drop_parts, min_area };
  return useQuery({
    queryKey: ["objects", "preview", body],
    queryFn: () => answer(api.POST("/api/search/preview", { body })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
};

export const useExampleImages = () =>
  useQuery({
    queryKey: ["objects", "examples"],
    queryFn: () => answer(api.GET("/api/search/examples")),
  });

export const useClassing = () =>
  useQuery({
    queryKey: ["objects", "classing"],
    queryFn: () => answer(api.GET("/api/search/classing")),
  });

export const useHistogram = (threshold?: number) =>
  useQuery({
    queryKey: ["objects", "similarity", threshold],
    queryFn: () => answer(api.GET("/api/search/similarity", { params: { query: { threshold } } })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

export const useSearchChange = changing("objects", "round");
