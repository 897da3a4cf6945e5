// From the colour-blind-safe schemes of Okabe and Ito and of Paul Tol. Grey and orange are left
// out: on the map they mean unlabeled and suggested. Each comes with the text colour that suits it.
const PALETTE = [
  ["#56b4e9", "#000"],
  ["#009e73", "#000"],
  ["#cc79a7", "#000"],
  ["#f0e442", "#000"],
  ["#0072b2", "#fff"],
  ["#cc3311", "#fff"],
  ["#999933", "#000"],
  ["#aa4499", "#fff"],
  ["#99ddcc", "#000"],
  ["#882255", "#fff"],
] as const;

// By id rather than by position, so that merging one class away recolours no other.
const entry = (classId: number) => PALETTE.at((classId - 1) % PALETTE.length)!;

export const classColour = (classId: number) => entry(classId)[0];
export const classInk = (classId: number) => entry(classId)[1];
