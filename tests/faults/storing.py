"""Stores a small team and its project, as this version writes them, in `stored/REVISION.zip`.

Run `python -m tests.faults.storing` before a release whose migrations are new. A zip is never
written again: it stands for the projects that people have. Its images are the synthetic sample,
and their labels are the areas that the sample drew in.
"""

import json
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from unittest import mock
from zipfile import ZIP_LZMA, ZipFile

import numpy as np
import safetensors.numpy
from PIL import Image

from tests.faults.reading import HOME, PASSWORD, PROJECT, predict, read_all
from vilod import Team
from vilod.media import sample
from vilod.project.campaigns.campaign_records import NewCampaign
from vilod.project.records import Box, Edit
from vilod.project.widget.records import WidgetChange
from vilod.simulation.crowding import NO_LIMITS, Gathering
from vilod.simulation.volunteers import Truth, population
from vilod.store.backend import revisions
from vilod.store.cache import pack
from vilod.store.database import MIGRATIONS

CLASSES = ["balloon", "house", "tree"]
IMAGES, IMPORTED, DRAWN = 24, 8, 6


def draw_scenes(folder):
    """Writes the sample at half its size, and returns each image's boxes."""
    labels, scene = [], sample._scene

    def noting(class_id, draw):
        def note(pen, rng):
            x1, y1, x2, y2 = (value / 4 for value in pen._area)
            labels[-1].append(Box(class_id=class_id, x1=x1, y1=y1, x2=x2, y2=y2))
            draw(pen, rng)

        return note

    with ExitStack() as stack:
        for class_id, name in enumerate(CLASSES, 1):
            draw = noting(class_id, getattr(sample, f"_{name}"))
            stack.enter_context(mock.patch.object(sample, f"_{name}", draw))
        halved = lambda rng: labels.append([]) or scene(rng).reduce(2)  # noqa: E731
        stack.enter_context(mock.patch.object(sample, "_scene", halved))
        sample.generate_sample(folder, IMAGES)
    (folder / "classes.txt").write_text("\n".join(CLASSES))
    for file, boxes in zip(sorted(folder.glob("*.jpg"))[:IMPORTED], labels, strict=False):
        rows = [
            f"{b.class_id - 1} {(b.x1 + b.x2) / 640} {(b.y1 + b.y2) / 480} "
            f"{(b.x2 - b.x1) / 320} {(b.y2 - b.y1) / 240}\n"
            for b in boxes
        ]
        file.with_suffix(".txt").write_text("".join(rows))
    return dict(enumerate(labels, 1))


def found_team(team):
    for name in ("ann", "bob"):
        team.accounts.create(name, PASSWORD, administrator=name == "ann")
    team.projects.create(PROJECT, owner="ann")
    team.members.set(PROJECT, "bob", "labeler")
    team.keys.create_token("ann", "scripts")
    team.invitations.to_project(PROJECT, sender="ann")


def label(ann, bob, truth):
    stray = ann.classes.add("fir")
    for image_id in range(IMPORTED + 1, IMPORTED + DRAWN + 1):
        boxes = truth[image_id]
        bob.labels.save(image_id, Edit(state="draft", boxes=boxes[:1]))
        firs = [b.model_copy(update={"class_id": stray}) if b.class_id == 3 else b for b in boxes]
        bob.labels.save(image_id, Edit(boxes=firs))
    ann.classes.merge(stray, 3)
    ann.classes.rename(2, "Häuschen")
    ann.labels.save(2, Edit(boxes=[]))
    ann.labels.undo(2)
    ann.labels.save(3, Edit(boxes=truth[3][1:]))  # For the audit to find.
    ann.labels.save(IMAGES, Edit(state="skipped"))
    ann.sign_off.approve(IMPORTED + 1)
    ann.sign_off.send_back(IMPORTED + 2, "Too loose.")


def coarsen(model):
    """Keeps 8 bits of each weight's 24, so that the zip is a third of the size."""
    arrays = safetensors.numpy.load_file(model)
    for array in arrays.values():
        if array.dtype == np.float32 and array.size > 1_000:
            array.view(np.uint32)[...] &= 0xFFFF0000
    model.write_bytes(pack(arrays))


def work(team):
    ann, bob = (team.projects.open(PROJECT, author=name) for name in ("ann", "bob"))
    scenes, wide = ann.folder / "synthetic-sample", ann.folder / "uploads" / "wide.jpg"
    truth = draw_scenes(scenes)
    ann.add(scenes)
    label(ann, bob, truth)
    wide.parent.mkdir()
    Image.open(scenes / "synthetic-024.jpg").resize((480, 240)).save(wide)
    ann.add(wide, tile=256, split="test")
    ann.configure(auto_train=False)
    ann.health.duplicates()
    ann.train()
    coarsen(ann.folder / "models" / "1.safetensors")
    ann = team.projects.open(PROJECT).acting_as("ann")  # Reads the model anew.
    ann.index()
    ann.arranger.cluster(3)
    ann.suggest(3, seed=0)
    ann.audit.run()

    Image.open(scenes / "synthetic-001.jpg").reduce(4).save(wide.with_name("example.jpg"))
    ann.examples.add(wide.with_name("example.jpg"), "tree")
    ann.review_prelabels()

    ann.serving.serve(1)
    ann.serving.keys.add("camera")
    wanted = NewCampaign(title="Scenes", settings=NO_LIMITS | {"seed": 0}, within=[19, 20, 21])
    campaign = ann.campaigns.open(wanted)
    ann.widgets.change(campaign.id, WidgetChange(origins=["https://example.org"]))
    while ann.campaigns.advance_some(train=lambda: None):
        pass
    Gathering(ann.crowd, campaign, Truth(ann, truth.items()), population(5, 0)).work()
    ann.rest.label(0.5)
    first, second, *_ = ann.review_objects().objects
    ann.verdicts.give([first.id], "accepted", 1)
    ann.verdicts.give([second.id], "rejected")
    ann.object_atlas.draw()
    bob.leases.hold(IMPORTED + 2)
    ann.background.submit("suggest")
    return ann


def without_home(file, home):
    """Takes this machine's paths out of a database, and counts the rows of its tables."""
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        names = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        tables = [name for (name,) in db.execute(names).fetchall()]
        for table in tables:
            for _, column, *_ in db.execute(f"PRAGMA table_info({table})").fetchall():
                change = f'SET "{column}" = replace("{column}", ?, ?)'
                where = f"WHERE typeof(\"{column}\") = 'text'"
                db.execute(f"UPDATE {table} {change} {where}", (str(home), HOME))
        db.execute("VACUUM")
        return {t: db.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in tables}


def main():
    out = Path(__file__).with_name("stored") / f"{revisions(MIGRATIONS)[-1]}.zip"
    with tempfile.TemporaryDirectory() as folder:
        with Team(folder) as team:
            found_team(team)
            record = {"predicted": predict(work(team)), "shown": read_all(team)}
        home = team.home
        databases = {file.relative_to(home).as_posix(): file for file in home.rglob("*.db")}
        record["rows"] = {name: without_home(file, home) for name, file in databases.items()}
        with ZipFile(out, "x", ZIP_LZMA) as archive:
            archive.writestr("record.json", json.dumps(record, indent=1))
            for file in sorted(home.rglob("*")):
                if file.is_file() and file.suffix != ".lock":
                    assert str(home).encode() not in file.read_bytes(), file
                    archive.write(file, file.relative_to(home))
    for name, rows in record["rows"].items():
        print(f"Empty in {name}:", *(table for table, count in rows.items() if not count))


if __name__ == "__main__":
    main()
