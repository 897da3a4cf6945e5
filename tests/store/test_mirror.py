import shutil

import numpy as np
import pytest
from sqlalchemy import delete, insert, update

from tests.support import box, draw_pictures
from vilod import Project
from vilod.project.records import Edit
from vilod.store import mirror
from vilod.store.mirror import Mirror
from vilod.store.schema import ImageRow, PointRow


def assert_current(project, tmp_path):
    """The columns that followed the changes are those that a first reading gives."""
    anew = Mirror(project.workspace.db, tmp_path / "elsewhere").read()
    np.testing.assert_equal(project.workspace.columns().arrays(), anew.arrays())
    return anew


def write(project, *statement):
    with project.workspace.db.write() as session:
        session.execute(*statement)


def test_the_columns_follow_every_kind_of_change(each_database, small_project, tmp_path):
    project = small_project
    first = project.workspace.columns()
    assert project.workspace.columns() is first
    one, two, three = first.id[:3].tolist()
    cat, dog = 1, 2

    project.labels.save(one, Edit(state="done", boxes=[box(cat), box(dog), box(dog, x1=20)]))
    columns = assert_current(project, tmp_path)
    assert (columns.boxes[0], columns.drawn[0], columns.in_state("done").sum()) == (3, dog, 1)
    assert not first.in_state("done").any()

    project.classes.merge(dog, cat)
    assert assert_current(project, tmp_path).drawn[0] == cat

    write(project, insert(PointRow), [{"image_id": k, "embedding": b"00"} for k in (two, three)])
    assert assert_current(project, tmp_path).embedded[:3].tolist() == [False, True, True]
    write(project, update(PointRow), [{"image_id": three, "x": 1.5, "y": 2, "cluster": 4}])
    assert assert_current(project, tmp_path).x[2] == 1.5
    write(project, delete(PointRow).filter_by(image_id=two))
    assert assert_current(project, tmp_path).embedded.sum() == 1

    with project.workspace.db.write() as session:
        held = session.get_one(ImageRow, two)
        held.split = "test"
        copy = {key: getattr(held, key) for key in ("project_id", "name", "digest")}
        sizes = dict.fromkeys(("file_size", "modified_ns", "width", "height"), 1)
        session.add(ImageRow(uri="project:copy", **copy, **sizes))
    columns = assert_current(project, tmp_path)
    assert columns.id[~columns.learnable].tolist() == [two, columns.id[-1]]


@pytest.mark.parametrize("harm", ["none", "cut", "flipped", "newer"])
def test_a_new_process_takes_the_saved_columns_only_if_they_are_right(
    sqlite, small_project, tmp_path, monkeypatch, harm
):
    monkeypatch.setattr(mirror, "WORTH_SAVING", 1)
    folder, old = small_project.folder, tmp_path / "old.db"
    small_project.workspace.db.snapshot(old)
    small_project.labels.save(1, Edit(state="skipped"))
    Mirror(small_project.workspace.db, folder).read()
    small_project.close()
    saved = folder / mirror.FILE_NAME
    content = saved.read_bytes()
    if harm == "newer":
        shutil.copy(old, folder / "vilod.db")
    elif harm != "none":
        saved.write_bytes(content[:-1] + (b"" if harm == "cut" else bytes([content[-1] ^ 1])))
    readings, read_all = [], mirror._read_all
    monkeypatch.setattr(mirror, "_read_all", lambda s: readings.append(1) or read_all(s))
    with Project(folder) as project:
        assert project.workspace.columns().in_state("skipped").sum() == (harm != "newer")
        assert len(readings) == (harm != "none")
        assert_current(project, tmp_path)


def test_a_removal_does_not_make_anyone_read_all_again(
    each_database, small_project, tmp_path, monkeypatch
):
    project = small_project
    write(project, insert(PointRow), [{"image_id": k, "embedding": b"00"} for k in (1, 2, 3)])
    project.add(draw_pictures(tmp_path / "more", 2, seed=1))
    assert len(project.workspace.columns()) == 5
    with monkeypatch.context() as patch:
        patch.delattr(mirror, "_read_all")
        # Both take the row with its table's highest stamp, and another row changes unseen.
        project.imports.undo(2)
        project.labels.save(2, Edit(state="skipped"))
        write(project, delete(PointRow).filter_by(image_id=3))
        write(project, update(PointRow), [{"image_id": 2, "x": 1.5, "y": 2}])
        project.workspace.columns()
    columns = assert_current(project, tmp_path)
    assert columns.embedded.tolist() == [True, True, False] and columns.x[1] == 1.5
    assert columns.in_state("skipped").tolist() == [False, True, False]
    write(project, delete(PointRow))
    assert not assert_current(project, tmp_path).embedded.any()
