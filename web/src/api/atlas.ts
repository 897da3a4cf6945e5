import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { answer, api } from "./client";
import { readTensors } from "./tensors";
import type { Schemas } from "./types";

export type BulkChange = Schemas["BulkChange"];
export type Heat = Schemas["Heat"];
export type ImageFilter = Schemas["ImageFilter"];
export type Layout = Schemas["Layout"];
export type Listing = Schemas["Listing"];
export type MapSummary = Schemas["MapSummary"];
export type MapView = Schemas["MapView"];
export type SelectionStep = Schemas["SelectionStep"];
export type Span = Schemas["Span"];
export type HeatMode = "density" | "mean";

/** Some images: named one by one, or described where they are too many for that. */
export type Images = number[] | ImageFilter;

type Column = "id" | "x" | "y" | "layer" | "class_id" | "predicted_id" | "confidence" | "cluster";
/** The server's `MapPoints`. */
export type MapPoints = Record<Column | "matches" | "selected" | "in_view", ArrayLike<number>>;

export const PAGE = 2_000;

export const filterFor = (images: Images): ImageFilter =>
  Array.isArray(images) ? { ids: images, split: null } : images;

// All keys start with "map", so these go stale whenever the map does.

export const useMapSummary = () =>
  useQuery({ queryKey: ["map", "summary"], queryFn: () => answer(api.GET("/api/map")) });

export const useMapPoints = (view: MapView, enabled = true) =>
  useQuery({
    queryKey: ["map", "points", view],
    async queryFn() {
      const request = api.POST("/api/map/points", { body: view, parseAs: "arrayBuffer" });
      return readTensors((await answer(request))!) as unknown as MapPoints;
    },
    placeholderData: enabled ? keepPreviousData : undefined,
    gcTime: 10_000,
    enabled,
  });

export const useHeat = (mode: HeatMode, enabled: boolean) =>
  useQuery({
    queryKey: ["map", "heat", mode],
    queryFn: () => answer(api.GET("/api/map/heat", { params: { query: { mode } } })),
    placeholderData: keepPreviousData,
    enabled,
  });

export const listingQuery = (filter?: ImageFilter, page = 0) =>
  queryOptions({
    queryKey: ["map", "find", filter, page],
    queryFn() {
      const query = { offset: page * PAGE, limit: PAGE };
      return answer(api.POST("/api/find", { body: filter!, params: { query } }));
    },
    enabled: !!filter,
  });

/** The first page of the images that meet a filter. Without one, nothing is fetched. */
export const useFound = (filter?: ImageFilter) =>
  useQuery({ ...listingQuery(filter), placeholderData: filter && keepPreviousData });
