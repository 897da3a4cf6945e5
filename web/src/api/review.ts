import { useQuery } from "@tanstack/react-query";
import { answer, api } from "./client";
import type { Schemas } from "./types";

export type Example = Schemas["Example"];
export type ObjectCard = Schemas["ObjectCard"];
export type ObjectMap = Schemas["ObjectMap"];
export type ObjectQuery = Schemas["ObjectQuery"];
export type ReviewSummary = Schemas["ReviewSummary"];
export type Verdict = ObjectCard["verdict"];
export type WholeImage = Schemas["WholeImage"];

// All keys start with "objects", so these go stale whenever objects or labels change.

export const useReviewSummary = () =>
  useQuery({ queryKey: ["objects", "summary"], queryFn: () => answer(api.GET("/api/review")) });

export const useLookalikes = () =>
  useQuery({ queryKey: ["objects", "like"], queryFn: () => answer(api.GET("/api/review/like")) });

export const useObjectMap = () =>
  useQuery({ queryKey: ["objects", "map"], queryFn: () => answer(api.GET("/api/review/map")) });
