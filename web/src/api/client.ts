import createClient from "openapi-fetch";
import { BASE, url } from "./base";
import { ApiError } from "./errors";
import type { paths } from "./schema";
import type { Corners } from "./types";

export const api = createClient<paths>({ baseUrl: BASE });

let person: string | undefined;

/** A team's page stays with the first person that it is told of, whoever signs in later. */
export const belongTo = (name: string) => (person ??= name);

api.use({
  onRequest({ request }) {
    if (person) request.headers.set("X-Vilod-Person", encodeURIComponent(person));
  },
});

interface Answer<T> {
  data?: T;
  error?: unknown;
  response: Response;
}

/** A request's data. Throws an `ApiError` whose message can be shown as it is. */
export async function answer<T>(request: Promise<Answer<T>>): Promise<T> {
  const { data, error, response } = await request.catch(() => {
    throw new ApiError(0, "Can't reach the server. Is it still running?");
  });
  if (response.ok) return data as T;
  const detail = (error as { detail?: unknown } | undefined)?.detail;
  throw new ApiError(
    response.status,
    typeof detail === "string"
      ? detail
      : `The server failed (${response.status}). Its log says why.`,
  );
}

export const ofImage = (id: number) => ({ path: { image_id: id } });
export const fileUrl = (id: number) => url(`/api/images/${id}/file`);
export const cutoutUrl = (id: number, { x1, y1, x2, y2 }: Corners) =>
  url(`/api/images/${id}/cutout?x1=${x1}&y1=${y1}&x2=${x2}&y2=${y2}`);
export const thumbnailUrl = (id: number) => url(`/api/images/${id}/thumbnail`);
