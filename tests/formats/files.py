"""Small data sets for tests to write, and a plain view of what is read from them."""

import json
import random

from PIL import Image

from vilod.formats.geometry import fit
from vilod.formats.records import Labels
from vilod.formats.registry import read_source
from vilod.media.images import probe


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def picture(path, size=(100, 50), orientation=1, format=None):
    """An image whose bytes differ from those at any other path."""
    rng = random.Random("/".join(path.parts[-3:]))
    image = Image.frombytes("RGB", (4, 4), rng.randbytes(48)).resize(size)
    exif = Image.Exif()
    exif[274] = orientation
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, format, exif=exif)
    return path


def coco(path, images, annotations, categories=({"id": 1, "name": "cat"},)):
    """A name in `images` stands for an entry with the next id."""
    images = [
        {"id": key, "file_name": image} if isinstance(image, str) else image
        for key, image in enumerate(images, 1)
    ]
    content = {"images": images, "annotations": annotations, "categories": list(categories)}
    return write(path, json.dumps(content))


def annotation(image_id=1, category_id=1, bbox=(10, 10, 20, 20), **more):
    return {"id": 1, "image_id": image_id, "category_id": category_id, "bbox": bbox, **more}


class Read:
    """By image path below the folder: `splits`, and `boxes` where there are usable labels."""

    def __init__(self, source):
        reading = read_source(source)
        self.format = reading.format
        self.remarks = list(reading.remarks)
        self.splits, self.labels, self.boxes, self.classes = {}, {}, {}, []
        for found in reading.images:
            name = found.entry.image.relative_to(reading.folder).as_posix()
            self.splits[name] = found.entry.split
            self.classes = list(found.dataset.classes) if found.dataset else self.classes
            if isinstance(found.entry.labels, Labels):
                self.labels[name], more = fit(found.entry.labels, probe(found.entry.image))
                self.boxes[name] = [(b.name, b.x1, b.y1, b.x2, b.y2) for b in self.labels[name]]
                self.remarks += more
            elif found.entry.labels:
                self.remarks.append(found.entry.labels)
        self.said = "\n".join(f"{r.path.name}:{r.line}: {r.message}" for r in self.remarks)
