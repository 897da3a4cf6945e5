/** To go through more files than this takes long, so it waits for a click. */
export const MAX_READ_UNASKED = 50_000;
