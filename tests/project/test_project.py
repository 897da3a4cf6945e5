import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support import draw_pictures
from vilod import Project, VilodError
from vilod.project.records import Edit

NOBODY = 65534


@contextmanager
def unprivileged():
    """Root may write anywhere."""
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("name", ["", "new"])
def test_a_read_only_folder_is_explained(name):
    with tempfile.TemporaryDirectory() as folder:
        Project(folder).close()
        Path(folder).chmod(0o555)
        with unprivileged(), pytest.raises(VilodError, match=r"may write to|Permission denied"):
            Project(Path(folder, name))


def test_a_project_opens_while_another_process_writes(small_project):
    with small_project.workspace.db.write(), Project(small_project.folder, author="ann") as other:
        assert other.status().images == 3


def test_images_inside_the_project_move_with_it(empty_project, tmp_path):
    empty_project.add(draw_pictures(empty_project.folder / "50% #é", 1))
    empty_project.close()
    with Project(empty_project.folder.rename(tmp_path / "moved")) as moved:
        assert moved.labels.card(1).path == str(tmp_path / "moved" / "50% #é" / "00.png")


@pytest.mark.parametrize(
    ("change", "message"),
    [({"batch_size": 0}, "batch_size"), ({"colour": 1}, "Use embedder"), ({"embedder": ""}, "hub")],
)
def test_a_bad_setting_changes_nothing(empty_project, change, message):
    before = empty_project.configure(seed=3)
    with pytest.raises(VilodError, match=message):
        empty_project.configure(seed=4, **change)
    assert empty_project.settings() == before


def test_a_file_that_vanishes_is_flagged_until_it_is_back(empty_project, tmp_path):
    # No cache holds a picture from this seed, so indexing has to read it.
    folder = draw_pictures(tmp_path / "pictures", 1, seed=int.from_bytes(os.urandom(8)))
    empty_project.add(folder)
    empty_project.labels.save(1, Edit())
    folder.rename(tmp_path / "away")
    empty_project.index()
    status = empty_project.status()
    assert (status.unreadable, status.labeled, status.indexed) == (1, 1, 0)

    (tmp_path / "away").rename(folder)
    empty_project.index()
    status = empty_project.status()
    assert (status.unreadable, status.labeled, status.indexed) == (0, 1, 1)


def test_one_class_is_learned_from_the_readable_pool_alone(empty_project, animals, tmp_path):
    project = empty_project
    project.add(animals)
    for merged in (1, 2, 3):
        project.classes.merge(merged, into=4)
    held, leaked, gone, *_ = (card for card in project.labels.cards() if card.state == "done")
    project.add(held.path, split="test")
    project.add(shutil.copy(leaked.path, tmp_path / "copy.jpg"), split="test")
    Path(gone.path).unlink()

    assert project.train().images == 8 - 3
    project.index()

    assert project.labels.card(gone.id).boxes == gone.boxes
    assert project.labels.card(held.id).predictions == []
    batch = project.suggest(9)
    assert [s.strategy for s in batch] == ["balanced"] * 4
    for card in project.labels.cards([s.id for s in batch]):
        assert (card.state, card.predictions[0].class_id) == ("unlabeled", 4)
    with pytest.raises(VilodError, match="present frozen models"):
        project.configure(embedder="facebook/dinov2-base")


def test_a_project_that_is_refused_is_closed_again(sqlite, tmp_path):
    with pytest.raises(VilodError, match="not a Ray address") as refusal:
        Project(tmp_path / "project", ray="nowhere")
    assert refusal.tb and not (tmp_path / "project" / "vilod.db-wal").exists()
