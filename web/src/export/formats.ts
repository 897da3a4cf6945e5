const NAMES: Record<string, string> = {
  coco: "COCO",
  csv: "CSV",
  cvat: "CVAT for images",
  labelme: "LabelMe",
  labelstudio: "Label Studio",
  voc: "Pascal VOC",
  yolo: "YOLO",
};

/** A mixed source has several formats, joined by `+`. */
export const formatName = (keys: string) =>
  keys
    .split("+")
    .map((key) => NAMES[key] ?? key)
    .join(" and ");
