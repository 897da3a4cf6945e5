"""Duplicates, splits, and files that change or move."""

import os
import shutil
from collections import Counter

import numpy as np
import pytest
from sqlalchemy import select

from tests.media.clips import scene, write_video
from tests.support import box
from vilod import Project, VilodError
from vilod.learn.groups import near_duplicate_groups
from vilod.project.data.originals import kinship
from vilod.project.records import Edit
from vilod.store.schema import ImageRow, ModelRow


@pytest.fixture
def project(empty_project):
    return empty_project


def draw(folder, seeds, size=(96, 72)):
    folder.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        scene(seed, size).save(folder / f"{seed:02}.png")
    return folder


def splits(project):
    return {card.name: card.split for card in project.labels.cards()}


def test_exact_and_near_copies_are_found_and_leaks_fixed(project, tmp_path):
    project.add(draw(tmp_path / "pool", range(4)))
    draw(tmp_path / "test", [0, 9])
    project.add(draw(tmp_path / "test", [1], (200, 150)), split="test")
    report = project.health.duplicates()
    found = [(g.exact, g.leak, [image.name for image in g.images]) for g in report.groups]
    assert found == [(True, True, ["00.png"] * 2), (False, True, ["01.png"] * 2)]
    assert report.leaked == {"val": 0, "test": 2}
    assert project.health.fix_leaks().moved == 2
    assert project.status().splits == {"pool": 6, "val": 0, "test": 1}
    assert not any(group.leak for group in project.health.duplicates().groups)


def test_the_leak_in_wildlife_is_reported(project, data):
    project.add(data / "wildlife", labels=False)
    groups = project.health.duplicates().groups
    with project.workspace.db.read() as session:
        digest = {
            row.id: row.digest for row in session.scalars(select(ImageRow).order_by(ImageRow.id))
        }
    images = [image for group in groups if group.leak for image in group.images]
    in_pool = {digest[image.id] for image in images if image.split == "pool"}
    assert sum(image.split == "test" and digest[image.id] in in_pool for image in images) == 12
    project.health.fix_leaks()
    assert project.health.duplicates().leaked == {"val": 0, "test": 0}


def test_a_split_is_seeded_and_gives_each_class_its_share(project, tmp_path):
    project.add(draw(tmp_path / "a", range(45)))
    common, rare = (project.classes.add(name) for name in ("common", "rare"))
    for image_id in range(1, 41):
        project.labels.save(image_id, Edit(boxes=[box(rare if image_id <= 5 else common)]))
    before = splits(project)
    preview = project.health.split(0.2, 0.2, seed=1, dry_run=True)
    assert splits(project) == before
    assert project.health.split(0.2, 0.2, seed=1) == preview
    for name in ("val", "test"):
        assert preview.sizes[name].boxes == {"common": 7, "rare": 1}
        assert preview.sizes[name].images == 8
    first = splits(project)
    assert project.health.split(0.2, 0.2, seed=2).moved == 0
    assert project.health.split(0.2, 0.2, seed=2, anew=True).moved > 0
    project.health.split(0.2, 0.2, seed=1, anew=True)
    assert splits(project) == first


def test_a_split_keeps_copies_tiles_and_frames_together(project, tmp_path):
    project.add(draw(tmp_path / "small", range(8)))
    project.add(draw(tmp_path / "copies", range(8), (120, 90)))
    project.add(draw(tmp_path / "large", range(10, 14), (110, 110)), tile=64)
    for number in range(4):
        frames = [scene(100 + 4 * number + n, (64, 48)) for n in range(4)]
        project.add(write_video(tmp_path / f"{20 + number}.mp4", frames, rate=1))
    for seed in range(3):
        report = project.health.split(0.25, 0.25, seed=seed, anew=True)
        assert [size.images for size in report.sizes.values()] == [24, 12, 12]
        sides = {(card.name[:2], card.split) for card in project.labels.cards()}
        assert set(Counter(name for name, _ in sides).values()) == {1}


def test_a_single_video_is_split_in_stretches_and_says_so(project, tmp_path):
    project.add(write_video(tmp_path / "a.mp4", [scene(n, (64, 48)) for n in range(40)], rate=1))
    assert "stretches" in project.health.split(0, 0.25).notes[-1]
    held = [card.frame.seconds for card in project.labels.cards() if card.split == "test"]
    assert np.diff(held).tolist() == [1] * 9


def test_folds_keep_the_tiles_of_an_image_together_however_unlike(project, tmp_path):
    project.add(draw(tmp_path / "large", range(3), (110, 64)), tile=64)
    with project.workspace.db.read() as session:
        rows = list(session.scalars(select(ImageRow).order_by(ImageRow.id)))
    assert near_duplicate_groups(np.eye(6), kinship(rows, 2)).tolist() == [0, 0, 1, 1, 2, 2]


def test_training_starts_anew_once_its_images_are_held_out(project, animals):
    project.add(animals)
    project.train()
    assert "from scratch" in project.health.split(0, 0.25).notes[0]
    assert not project.train().warm_started


@pytest.mark.parametrize("way", ["option", "undo", "folder"])
def test_an_import_that_holds_learned_images_out_ends_warm_starts(project, tmp_path, way):
    folder = draw(tmp_path / "set" / "train", range(1))
    (folder / "00.txt").write_text("0 0.5 0.5 0.2 0.2")
    project.add(folder, split="test")
    to_pool = project.add(folder, split="pool")
    with project.workspace.db.write() as session:
        model = {"learner": "fast", "fingerprint": "", "class_ids": [], "summary": {}}
        session.add(ModelRow(project_id=project.workspace.id, version=1, **model))
    if way == "option":
        project.add(folder, split="test")
    elif way == "undo":
        project.imports.undo(to_pool.id)
    else:
        project.add(folder.rename(folder.with_name("test")).parent)
    assert project.labels.card(1).split == "test"
    with project.workspace.db.read() as session:
        assert project.workspace.row(session).split_after_model == 1


@pytest.mark.parametrize("shares", [(20, 0), (0.5, 0.5), (-0.1, 0), (float("nan"), 0)])
def test_bad_shares_are_explained(small_project, shares):
    with pytest.raises(VilodError, match="10%"):
        small_project.health.split(*shares)


def test_changed_and_vanished_files_are_flagged_and_keep_their_labels(small_project, tmp_path):
    folder = tmp_path / "pictures"
    small_project.labels.save(1, Edit(boxes=[box()]))
    shutil.copytree(folder, tmp_path / "saved")
    scene(0).save(folder / "00.png")
    (folder / "01.png").unlink()
    os.utime(folder / "02.png", (0, 0))
    changed, gone = small_project.health.check_files()
    assert ("changed" in changed.problem, "missing" in gone.problem) == (True, True)
    assert (small_project.status().unreadable, small_project.status().boxes) == (2, 1)
    shutil.copytree(tmp_path / "saved", folder, dirs_exist_ok=True)
    assert small_project.health.check_files() == []


@pytest.mark.parametrize("keep_time", [False, True])
def test_a_changed_file_of_the_same_size_is_not_forgiven(project, tmp_path, keep_time):
    file = tmp_path / "a.bmp"
    scene(0).save(file)
    project.add(file)
    before, times = file.read_bytes(), (file.stat().st_atime_ns, file.stat().st_mtime_ns)
    scene(1).save(file)
    os.utime(file, (0, 0))
    project.health.check_files()
    if keep_time:
        os.utime(file, ns=times)
    project.library.forgive()
    assert project.status().unreadable == 1
    file.write_bytes(before)
    project.library.forgive()
    assert project.status().unreadable == 0


def test_relinking_goes_by_content(small_project, tmp_path):
    folder = (tmp_path / "pictures").rename(tmp_path / "moved")
    (folder / "00.png").rename(folder / "renamed.dat")
    scene(0).save(folder / "01.png")
    report = small_project.relink(tmp_path)
    assert (report.found, report.missing) == (2, 1)
    assert small_project.labels.card(1).path == str(folder / "renamed.dat")
    assert [problem.id for problem in small_project.health.check_files()] == [2]


def test_files_that_swapped_names_get_their_own_labels_back(small_project, tmp_path):
    a, b, spare = (tmp_path / "pictures" / name for name in ("00.png", "01.png", "x"))
    for old, new in ((a, spare), (b, a), (spare, b)):
        old.rename(new)
    os.utime(a, (0, 0))
    os.utime(b, (0, 0))
    assert small_project.relink(a.parent).found == 2
    assert small_project.labels.card(1).path == str(b)


@pytest.mark.parametrize("way", ["add", "relink"])
@pytest.mark.parametrize("first_stays", [True, False])
def test_labels_follow_files_that_are_renumbered(small_project, tmp_path, way, first_stays):
    folder = tmp_path / "pictures"
    a, b, c = (folder / f"0{n}.png" for n in range(3))
    small_project.labels.save(3, Edit(boxes=[box()]))
    for old, new in ((a, tmp_path / "spare"), (b, a), (c, b)):
        old.rename(new)
    if first_stays:
        (tmp_path / "spare").rename(c)
    for file in folder.iterdir():
        os.utime(file, (0, 0))
    getattr(small_project, way)(folder)
    first, second, third = small_project.labels.cards([1, 2, 3])
    assert (second.path, third.path, len(third.boxes)) == (str(a), str(b), 1)
    assert (first.path == str(c), small_project.status().images) == (first_stays, 3)
    assert [p.id for p in small_project.health.check_files()] == ([] if first_stays else [1])


@pytest.mark.parametrize("along", [True, False])
def test_a_project_moves_with_its_images_or_without(sqlite, tmp_path, along):
    old, new = tmp_path / "old", tmp_path / "new" / "deeper"
    with Project(old / "project") as project:
        project.add(draw(old / "images", range(2)))
        project.add(write_video(old / "clip.mp4", [scene(5)]))
    shutil.copytree(old / "project", new / "project")
    if along:
        shutil.copytree(old, new, dirs_exist_ok=True, copy_function=shutil.copyfile)
        shutil.rmtree(old)
    home = new if along else old
    with Project(new / "project") as project:
        assert project.health.check_files() == []
        assert project.labels.card(1).path == str(home / "images" / "00.png")
        assert project.labels.card(3).frame.video == str(home / "clip.mp4")
