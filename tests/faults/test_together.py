"""Two processes on one project at once, and two versions of vilod."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import text

from tests.faults.processes import at_once, call
from tests.faults.reading import PROJECT
from tests.faults.test_stored import STORED, move_unmigrated, shrunk, unpack
from tests.support import box, draw_pictures
from vilod import Project, VilodError, doctor
from vilod.jobs.worker import Worker
from vilod.project.records import Edit
from vilod.project.upkeep import installation
from vilod.store.backend import revisions
from vilod.store.database import MIGRATIONS, Database, StorageError

REBUILDING = """
from alembic import op
revision, down_revision = "9999", "{last}"
def upgrade():
    with op.batch_alter_table("objects", recreate="always"):
        pass
    {more}
"""


def test_first_commands_make_one_project(each_database, tmp_path):
    pictures = draw_pictures(tmp_path / "pictures", 3)
    for attempt in range(3 if each_database == "sqlite" else 1):
        folder = tmp_path / str(attempt)
        assert at_once(*[(call, folder, "add", pictures)] * 3) == [0] * 3
        with Project(folder) as project:
            assert (project.status().images, len(project.imports.all())) == (3, 1)


def test_two_commands_migrate_once(each_database, tmp_path):
    record, folder = unpack(STORED[0], tmp_path), tmp_path / "projects" / PROJECT
    if each_database == "postgres":
        move_unmigrated(folder / "vilod.db", MIGRATIONS, tmp_path / "migrations")
    assert at_once(*[(call, folder, "status")] * 2) == [0, 0]
    with Project(folder) as project:
        assert not shrunk(project.workspace.db, record["rows"][f"projects/{PROJECT}/vilod.db"])


def test_two_trainings_and_two_indexings_all_succeed(animals, empty_project):
    empty_project.add(animals)
    steps = [(call, empty_project.folder, "train"), (call, empty_project.folder, "index")]
    assert at_once(*steps, *steps) == [0] * 4
    empty_project.index()
    assert [version.version for version in empty_project.versions.all()] == [1, 2]
    assert {card.model_version for card in empty_project.labels.cards()} == {2}


def test_a_job_whose_images_are_removed_meanwhile_begins_anew(
    each_database, small_project, tmp_path
):
    def undo_once(*_):
        if undoing:
            small_project.imports.undo(undoing.pop())
        return embed(*_)

    undoing = [small_project.add(draw_pictures(tmp_path / "more", 2, seed=1)).id]
    library, worker = small_project.library, Worker(small_project.background.queue)
    embed, library.run = library.run, undo_once
    worker.handlers = {"embed": small_project.atlas.embed_some}
    small_project.background.submit("embed")
    assert [worker.run_next() for _ in range(3)] == [True, True, False]
    assert (small_project.status().embedded, small_project.status().jobs) == (3, [])


def test_a_second_export_to_one_folder_is_refused(small_project, tmp_path):
    small_project.labels.save(1, Edit(boxes=[box()]))

    def meanwhile(*_):
        with pytest.raises(VilodError, match="Another export"):
            small_project.export("coco", tmp_path / "out")

    assert small_project.reporting(meanwhile).export("yolo", tmp_path / "out").images == 1
    assert len(list((tmp_path / "out").rglob("00.*"))) == 2


def write_as_newer(folder, crashed):
    with Project(folder) as project:
        with project.workspace.db.write() as session:
            session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        if crashed:
            os._exit(0)


@pytest.mark.parametrize("crashed", [False, True])
def test_a_newer_project_is_refused_with_no_byte_changed(
    sqlite, small_project, crashed, monkeypatch
):
    def contents():
        # SQLite's index of its log is rebuilt by whoever reads the log, and holds no data.
        files = (path for path in folder.rglob("*") if path.is_file())
        return {path.name: path.name.endswith("-shm") or path.read_bytes() for path in files}

    folder = small_project.folder
    small_project.close()
    assert at_once((write_as_newer, folder, crashed)) == [0]
    before = contents()
    assert bool(before.get("vilod.db-wal")) == crashed
    with pytest.raises(VilodError, match="newer vilod"):
        Project(folder)
    monkeypatch.setattr(installation, "runtimes", list)
    assert "newer vilod" in doctor(folder, fix=True).checks[-1].found
    assert contents() == before


def test_a_running_process_stops_writing_once_a_newer_one_has_migrated(
    each_database, small_project
):
    with small_project.workspace.db.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StorageError, match="Start vilod again"):
        small_project.labels.save(1, Edit(boxes=[box()]))
    assert small_project.labels.card(1).boxes == []


@pytest.mark.parametrize("more", ["", "op.execute('DELETE FROM images')"])
def test_a_migration_may_rebuild_a_table_but_not_orphan_a_row(sqlite, tmp_path, more):
    record, file = unpack(STORED[0], tmp_path), tmp_path / "projects" / PROJECT / "vilod.db"
    later = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    script = REBUILDING.format(last=revisions(MIGRATIONS)[-1], more=more)
    (later / "versions" / "9999_rebuild.py").write_text(script)
    if more:
        with pytest.raises(StorageError, match="as it was"):
            Database(file, later)
        with closing(sqlite3.connect(file)) as connection:
            assert connection.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]
    else:
        with closing(Database(file, later)) as db, db.write() as session:
            assert not shrunk(db, record["rows"][f"projects/{PROJECT}/vilod.db"])
            assert session.scalar(text("PRAGMA foreign_keys"))
