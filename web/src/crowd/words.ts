import { url } from "../api/base";
import type { Campaign } from "../api/campaigns";

export const KINDS = { yes_no: "Yes or no", count: "How many", mark: "Mark the objects" };
export const STANDINGS = { trusted: "Trusted", newcomer: "Newcomer", distrusted: "Distrusted" };

export const fullUrl = (path: string) => location.origin + url(path);
export const linkOf = ({ link }: Campaign) => fullUrl(`/open/crowd/${link}`);

const PHASES = {
  training: "The model is training",
  detecting: "The model is looking at the images",
  asking: "Asking the crowd",
};
const ENDINGS = {
  nothing_informative: "Finished: nothing informative is left",
  max_marked: "Finished: the limit of marked images is reached",
  owner: "Closed by an owner",
};

export function headline({ state, phase, ending }: Campaign) {
  if (state === "open") return PHASES[phase];
  return state === "paused" ? "Paused: volunteers get no tasks" : ENDINGS[ending ?? "owner"];
}
