import type { components } from "./schema";

export type Schemas = components["schemas"];

export type AddReport = Schemas["AddReport"];
export type AddOptions = Schemas["AddOptions"];
export type PastImport = Schemas["PastImport"];
export type Box = Schemas["Box"];
export type Corners = Pick<Box, "x1" | "y1" | "x2" | "y2">;
export type ImageCard = Schemas["ImageCard"];
export type Job = Schemas["Job"];
export type LabelClass = Schemas["LabelClass"];
export type Suggestion = Schemas["Suggestion"];
export type State = ImageCard["state"];
/** The server counts every state, though its schema allows gaps. */
export type Status = Omit<Schemas["Status"], "states"> & { states: Record<State, number> };

export interface Labelling {
  state: State;
  boxes: Box[];
}
