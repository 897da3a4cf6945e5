/** The campaign's secret. Each page lives at `/open/crowd/LINK`, or just below. */
export const LINK = /\/open\/crowd\/([\w-]+)/.exec(location.pathname)?.[1] ?? "";
