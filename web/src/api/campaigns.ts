import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { answer, api } from "./client";
import type { Schemas } from "./types";
import { changing } from "./useChange";

export type Campaign = Schemas["Campaign"];
export type CampaignSettings = Schemas["CampaignSettings"];
export type Dashboard = Schemas["Dashboard"];
export type Dispute = Schemas["Dispute"];
export type Standing = Schemas["Vote"]["standing"];
export type Widget = Schemas["Widget"];

/** Volunteers' answers don't pass through the status stream, so the view asks while it is shown. */
const LIVE = { refetchInterval: 4000, staleTime: 0 };

export const ofCampaign = (id: number) => ({ path: { campaign_id: id } });

export const useCampaigns = () =>
  useQuery({ queryKey: ["crowd"], queryFn: () => answer(api.GET("/api/campaigns")), ...LIVE });

export const useDashboard = (id: number) =>
  useQuery({
    queryKey: ["crowd", id, "dashboard"],
    queryFn: () => answer(api.GET("/api/campaigns/{campaign_id}", { params: ofCampaign(id) })),
    ...LIVE,
  });

export const useVolunteers = (id: number, limit: number) =>
  useQuery({
    queryKey: ["crowd", id, "volunteers", limit],
    queryFn: () =>
      answer(
        api.GET("/api/campaigns/{campaign_id}/volunteers", {
          params: { ...ofCampaign(id), query: { limit } },
        }),
      ),
    placeholderData: keepPreviousData,
    ...LIVE,
  });

export const useDisputes = (id: number, everything: boolean) =>
  useQuery({
    queryKey: ["crowd", id, "disputes", everything],
    queryFn: () =>
      answer(
        api.GET("/api/campaigns/{campaign_id}/disputes", {
          params: { ...ofCampaign(id), query: { everything, limit: 50 } },
        }),
      ),
    placeholderData: keepPreviousData,
    ...LIVE,
  });

export const useWidget = (id: number) =>
  useQuery({
    queryKey: ["crowd", id, "widget"],
    queryFn: () =>
      answer(api.GET("/api/campaigns/{campaign_id}/widget", { params: ofCampaign(id) })),
    staleTime: 0,
  });

export const useCrowdChange = changing("crowd");

export const changeCampaign = (id: number, body: Schemas["CampaignChange"]) =>
  answer(api.PATCH("/api/campaigns/{campaign_id}", { params: ofCampaign(id), body }));
