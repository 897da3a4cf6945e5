import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { answer, api } from "./client";
import type { Schemas } from "./types";

export type AuditReport = Schemas["AuditReport"];
export type Finding = Schemas["Finding"];
export type Interval = Schemas["Interval"];
export type Offers = Schemas["Offers"];
export type Run = Schemas["Run"];

export const useOffers = () =>
  useQuery({ queryKey: ["offers"], queryFn: () => answer(api.GET("/api/rest/offers")) });

export const useRun = () =>
  useQuery({ queryKey: ["rest"], queryFn: () => answer(api.GET("/api/rest")) });

export const useAudit = (kind?: Finding["kind"]) =>
  useQuery({
    queryKey: ["audit", kind],
    queryFn: () => answer(api.GET("/api/audit", { params: { query: { kind } } })),
    placeholderData: keepPreviousData,
  });
