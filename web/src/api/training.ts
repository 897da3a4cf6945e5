import { useQuery } from "@tanstack/react-query";
import { answer, api } from "./client";
import type { components } from "./schema";

type Schemas = components["schemas"];

export type Checkpoint = Schemas["Checkpoint"];
export type Confidence = Schemas["Confidence"];
export type Confusion = Schemas["Confusion"];
export type Estimate = Schemas["Estimate"];
export type ModelVersion = Schemas["ModelVersion"];
export type Round = Schemas["Round"];
export type TrainingReport = Schemas["TrainingReport"];

export const useRound = () =>
  useQuery({ queryKey: ["round"], queryFn: () => answer(api.GET("/api/round")) });

export const useConfidence = () =>
  useQuery({ queryKey: ["confidence"], queryFn: () => answer(api.GET("/api/confidence")) });

export const useTrainingReport = () =>
  useQuery({ queryKey: ["training"], queryFn: () => answer(api.GET("/api/training")) });
