"""Label formats, one a file."""

FORMAT_NAMES: tuple[str, ...] = ("coco", "voc", "yolo")
