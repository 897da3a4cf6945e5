import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { answer, api } from "./client";
import type { components } from "./schema";

type Schemas = components["schemas"];

export type BulkChange = Schemas["BulkChange"];
export type Heat = Schemas["Heat"];
export type ImageFilter = Schemas["ImageFilter"];
export type Layout = Schemas["Layout"];
export type HeatMode = "density" | "mean";

// Both keys start with "map", so these go stale whenever the map does.

export const useHeat = (mode: HeatMode, enabled: boolean) =>
  useQuery({
    queryKey: ["map", "heat", mode],
    queryFn: () => answer(api.GET("/api/map/heat", { params: { query: { mode } } })),
    placeholderData: keepPreviousData,
    enabled,
  });

/** The images that meet a filter. Without one, nothing is fetched. */
export const useFound = (filter?: ImageFilter) =>
  useQuery({
    queryKey: ["map", "find", filter],
    queryFn: () => answer(api.POST("/api/find", { body: filter! })),
    placeholderData: filter && keepPreviousData,
    enabled: !!filter,
  });
