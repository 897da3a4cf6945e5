"""A small real project that is half labelled, with the truth about the other half."""

import shutil

from vilod import Project
from vilod.project.records import Edit

LABELLED, UNLABELED, HERDS = 9, 4, 2
"""Photos of one elephant, and as many of one zebra; then unlabeled herds."""
ELEPHANT, ZEBRA = 1, 2


def make_safari(data, folder):
    """Returns the project, whose truth is in `folder / "truth"` as a YOLO set."""
    source = data / "wildlife" / "train"
    given, truth = folder / "photos", folder / "truth"
    rows = {f: f.read_text().splitlines() for f in sorted((source / "labels").iterdir())}
    chosen = [(f, False) for f in rows if len(rows[f]) > 7 and rows[f][0][0] == "3"][:HERDS]
    for wanted in "13":
        alone = [f for f in rows if [row[0] for row in rows[f]] == [wanted]]
        chosen += [(f, number < LABELLED) for number, f in enumerate(alone[: LABELLED + UNLABELED])]
    for place in (given, truth):
        place.mkdir(parents=True)
        (place / "classes.txt").write_text("elephant\nzebra\n")
    for number, (file, labelled) in enumerate(chosen):
        text = "\n".join(str("13".index(row[0])) + row[1:] for row in rows[file])
        name = f"{'herd' if number < HERDS else 'one'}-{number:02}"
        shutil.copyfile(next((source / "images").glob(f"{file.stem}.*")), given / f"{name}.jpg")
        ((given if labelled else truth) / f"{name}.txt").write_text(text)
    project = Project(folder / "project", author="ann")
    project.add(given)
    return project


def photos(data, kind, start, count):
    """Photos of one animal of a class of the wildlife set, with their label files."""
    source = data / "wildlife" / "train"
    files = sorted((source / "labels").iterdir())
    alone = [file for file in files if file.read_text().split()[::5] == [kind]]
    return [(next((source / "images").glob(f"{f.stem}.*")), f) for f in alone[start:][:count]]


def spoil(project):
    """Makes one mistake of each kind. Returns the image of each, and its true boxes."""
    cards = [card for card in project.labels.cards() if card.state == "done"]
    spoiled = dict(zip(("class", "missed", "loose", "doubled"), cards[::5], strict=True))
    for kind, card in spoiled.items():
        (box,) = card.boxes
        boxes = {
            "class": [box.model_copy(update={"class_id": ELEPHANT + ZEBRA - box.class_id})],
            "missed": [],
            "loose": [box.model_copy(update={"x2": box.x1 + 0.55 * (box.x2 - box.x1)})],
            "doubled": [box, box.model_copy(update={"x1": box.x1 + 3})],
        }
        project.labels.save(card.id, Edit(boxes=boxes[kind]))
    return spoiled
