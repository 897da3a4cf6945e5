import { useQuery } from "@tanstack/react-query";
import { answer, api } from "./client";
import type { Schemas } from "./types";

export type Checkpoint = Schemas["Checkpoint"];
export type Confidence = Schemas["Confidence"];
export type Confusion = Schemas["Confusion"];
export type Estimate = Schemas["Estimate"];
export type ModelVersion = Schemas["ModelVersion"];
export type InterruptedTraining = Schemas["InterruptedTraining"];
export type LearnerInfo = Schemas["LearnerInfo"];
export type SemiSupervision = Schemas["SemiSupervision"];
export type TrainOptions = Schemas["TrainOptions"];
export type Round = Schemas["Round"];
export type TrainingReport = Schemas["TrainingReport"];

export const useRound = () =>
  useQuery({ queryKey: ["round"], queryFn: () => answer(api.GET("/api/round")) });

export const useConfidence = () =>
  useQuery({ queryKey: ["confidence"], queryFn: () => answer(api.GET("/api/confidence")) });

export const useTrainingReport = () =>
  useQuery({ queryKey: ["training"], queryFn: () => answer(api.GET("/api/training")) });

export const useLearners = () =>
  useQuery({ queryKey: ["learners"], queryFn: () => answer(api.GET("/api/learners")) });

/** The worker times a few steps first. Until then the answer is null, and is asked for again. */
export const useTrainingEstimate = (body: TrainOptions, enabled: boolean) =>
  useQuery({
    queryKey: ["estimate", body],
    queryFn: () => answer(api.POST("/api/train/estimate", { body })),
    refetchInterval: ({ state }) => state.data === null && !state.error && 1000,
    gcTime: 0,
    enabled,
  });

/** A cancelled training leaves the status at once, but can be resumed only when it has stopped. */
export const useInterrupted = (idle: boolean, cancelled: boolean) =>
  useQuery({
    queryKey: ["training", "interrupted"],
    queryFn: () => answer(api.GET("/api/train/interrupted")),
    staleTime: 0,
    refetchInterval: ({ state }) => cancelled && !state.data && 1000,
    enabled: idle,
  });
