import { useQuery } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { ApiError } from "../api/errors";
import type { Schemas } from "../api/types";
import { changing } from "../api/useChange";

export type Role = Schemas["Member"]["role"];

export const ROLES: Record<Role, [name: string, may: string]> = {
  labeler: ["Labeler", "Draws and corrects boxes."],
  reviewer: ["Reviewer", "Also reviews others’ work, adds classes, trains and auto-labels."],
  owner: ["Owner", "Also adds and exports data, changes settings and manages members."],
};

export const projectUrl = (name: string) => `/p/${name}/`;
export const signInUrl = () =>
  `/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`;

/** No stream tells of changes to the team, so these are asked again when the tab is shown. */
export const useTeamQuery = <T>(key: string, queryFn: () => Promise<T>) =>
  useQuery({ queryKey: ["team", key], queryFn, staleTime: 5000 });

export const useTeamChange = changing("team");

/** Null for a stranger. */
export const useIdentity = () =>
  useTeamQuery("identity", () =>
    answer(api.GET("/api/team/me")).catch((error: unknown) => {
      if (error instanceof ApiError && error.status === 401) return null;
      throw error;
    }),
  );

export const useProjects = () =>
  useTeamQuery("projects", () => answer(api.GET("/api/team/projects")));

export const useMembers = () => useTeamQuery("members", () => answer(api.GET("/api/members")));

export const day = (seconds: number) =>
  new Date(seconds * 1000).toLocaleDateString(undefined, { dateStyle: "medium" });
