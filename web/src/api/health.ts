import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { answer, api } from "./client";
import type { Schemas } from "./types";

export type Duplicates = Schemas["Duplicates"];
export type Shares = Schemas["Shares"];
export type SplitSizes = Schemas["SplitReport"]["sizes"];

/** The first `limit` groups, and the counts of all. */
export const useDuplicates = (limit = 1) =>
  useQuery({
    queryKey: ["health", "copies", limit],
    queryFn: () => answer(api.GET("/api/duplicates", { params: { query: { limit } } })),
    placeholderData: keepPreviousData,
  });

export const useSplitSizes = () =>
  useQuery({ queryKey: ["health", "splits"], queryFn: () => answer(api.GET("/api/splits")) });

export const useFileProblems = () =>
  useQuery({ queryKey: ["health", "files"], queryFn: () => answer(api.GET("/api/file-problems")) });
