// From the colour-blind-safe schemes of Okabe and Ito and of Paul Tol.
export const PALETTE = [
  "#56b4e9",
  "#009e73",
  "#cc79a7",
  "#f0e442",
  "#0072b2",
  "#cc3311",
  "#999933",
  "#aa4499",
  "#99ddcc",
  "#882255",
];
