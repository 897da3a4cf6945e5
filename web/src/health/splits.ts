export const SPLITS = { pool: "Pool", val: "Validation", test: "Test" } as const;
export const SPLIT_KEYS = Object.keys(SPLITS) as (keyof typeof SPLITS)[];
