import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { answer, api, ofImage } from "./client";
import { useMe } from "./me";
import type { Schemas } from "./types";

export type HandIn = Schemas["HandIn"];
export type Person = Schemas["Person"];
export type HistoryEvent = Schemas["Event"];

export const useSentBack = () =>
  useQuery({
    queryKey: ["sign-off", "sent back"],
    queryFn: () => answer(api.GET("/api/sent-back")),
    enabled: useMe().team,
  }).data ?? [];

export const useSignOffQueue = (labeler?: string) =>
  useQuery({
    queryKey: ["sign-off", "queue", labeler],
    queryFn: () => answer(api.GET("/api/sign-off", { params: { query: { labeler } } })),
  });

export const usePeople = () =>
  useQuery({ queryKey: ["people"], queryFn: () => answer(api.GET("/api/people")) });

export const useHistory = (author?: string) =>
  useInfiniteQuery({
    queryKey: ["history", "of", author],
    queryFn: ({ pageParam: before }) =>
      answer(api.GET("/api/history", { params: { query: { author, before } } })),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: ({ before }) => before,
  });

export const useImageHistory = (id: number) =>
  useQuery({
    queryKey: ["history", "image", id],
    queryFn: () => answer(api.GET("/api/images/{image_id}/history", { params: ofImage(id) })),
  });
