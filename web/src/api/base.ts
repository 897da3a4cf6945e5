/** A team's server has each project under a prefix. A lone user's has none. */
export const BASE = /^\/p\/[^/]+/.exec(globalThis.location?.pathname ?? "")?.[0] ?? "";

/** For a path that goes neither through the API client nor through the router. */
export const url = (path: string) => BASE + path;
