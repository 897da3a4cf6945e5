/** The campaign's secret. Each page lives at `/open/crowd/LINK`, or just below. */
export const LINK = /\/open\/crowd\/([^/]+)/.exec(location.pathname)?.[1] ?? "";
