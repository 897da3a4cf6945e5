export const GREY = "#939bab";

/** From sure to unsure. It darkens all the way, so that it reads without colour vision too. */
export const UNCERTAINTY = ["#bfe3f0", "#8fa9dd", "#9a68c0", "#b12a7c", "#a50f15"];

// Tableau 20, its strong colours first.
const CLUSTERS = (
  "#4e79a7 #f28e2b #59a14f #e15759 #b07aa1 #499894 #b6992d #d37295 #9d7660 #79706e " +
  "#a0cbe8 #ffbe7d #8cd17d #ff9d9a #d4a6c8 #86bcb6 #f1ce63 #fabfd2 #d7b5a6 #bab0ac"
).split(" ");

export const MAX_CLUSTERS = CLUSTERS.length;

export const clusterColour = (cluster: number) => CLUSTERS[cluster % MAX_CLUSTERS]!;

export const confidenceColour = (confidence: number) =>
  UNCERTAINTY[Math.min(Math.floor((1 - confidence) * UNCERTAINTY.length), UNCERTAINTY.length - 1)]!;
