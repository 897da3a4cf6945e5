import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from tests.support import box, draw_pictures
from vilod import Project, VilodError
from vilod.project.records import Edit
from vilod.project.serving_lock import sole_server
from vilod.store.database import StorageError

KILLED_AT = """
import os, sys, vilod
def die(step, *_):
    if step == sys.argv[2]:
        os._exit(9)
vilod.Project(sys.argv[1], author="ann", progress=die).move()
"""


@pytest.fixture
def project(sqlite, small_project, postgres, tmp_path):
    """In SQLite, with history, a class merged into a later one, and the ids 4 and 5 used up."""
    project = small_project
    project.labels.save(1, Edit(boxes=[box(1, x1=0.1 + 0.2), box(2)]))
    project.acting_as("nul\0 é😀").labels.save(2, Edit(boxes=[]))
    project.classes.merge(1, 2)
    project.imports.undo(project.add(draw_pictures(tmp_path / "undone", 2, seed=1)).id)
    assert project.workspace.db.signpost is None
    return project


def dump(file):
    with closing(sqlite3.connect(file)) as connection:
        return sorted(
            line
            for line in connection.iterdump()
            if line.startswith("INSERT") and "sqlite_sequence" not in line
        )


def test_a_move_keeps_every_row_and_work_goes_on(project, tmp_path):
    before, cards = dump(project.folder / "vilod.db"), project.labels.cards()
    with Project(project.folder, author="ann") as unaware:
        report = project.move()
        with pytest.raises(StorageError, match="has moved to PostgreSQL"):
            unaware.labels.save(3, Edit(boxes=[box(2)]))
    assert sum(report.rows.values()) == len(before) - 1  # Less the schema's version.
    project.workspace.db.snapshot(tmp_path / "back.db")
    assert dump(tmp_path / "back.db") == dump(report.kept) == before
    with Project(project.folder, author="ann") as moved:
        assert moved.workspace.db.engine.name == "postgresql"
        assert moved.labels.cards() == cards
        assert moved.labels.undo(2).state == "unlabeled"
        moved.add(draw_pictures(tmp_path / "later", 1, seed=2))
        assert [card.id for card in moved.labels.cards()] == [1, 2, 3, 6]
        assert moved.move().rows == {}


def test_a_killed_move_changes_nothing_and_can_be_repeated(project, postgres):
    before, schemas = dump(project.folder / "vilod.db"), postgres.schemas()
    killed = subprocess.run([sys.executable, "-c", KILLED_AT, project.folder, "Comparing rows"])
    assert killed.returncode == 9
    assert (dump(project.folder / "vilod.db"), postgres.schemas()) == (before, schemas)
    assert project.move().rows["boxes"] == 2


def test_a_value_that_would_change_stops_the_move(project, postgres):
    with closing(sqlite3.connect(project.folder / "vilod.db")) as connection, connection:
        connection.execute("UPDATE images SET width = 99.5 WHERE id = 2")
    schemas = postgres.schemas()
    with pytest.raises(VilodError, match="Row 2 of the table images differs"):
        project.move()
    assert postgres.schemas() == schemas and project.status().images == 3


def test_a_served_project_stays(project):
    with sole_server(project.folder), pytest.raises(VilodError, match="already serving"):
        project.move()


def test_dry_runs_forks_and_backups_work_and_hold_no_password(
    project, postgres, tmp_path, monkeypatch
):
    project.move()
    cards, schemas = project.labels.cards(), postgres.schemas()
    assert project.add(tmp_path / "undone", dry_run=True).added == 2
    assert (project.labels.cards(), postgres.schemas()) == (cards, schemas)

    backup = project.backup(tmp_path / "backup.zip").file
    for copy in (project.fork(tmp_path / "fork"), Project.restore(backup, tmp_path / "restored")):
        with copy:
            assert copy.workspace.db.signpost.schema in postgres.schemas() - schemas
            assert [card.boxes for card in copy.labels.cards()] == [card.boxes for card in cards]
            copy.labels.save(3, Edit(boxes=[box(2)]))
    assert project.labels.cards() == cards

    with zipfile.ZipFile(backup) as archive:
        assert archive.namelist() == ["vilod.db"]
        archive.extractall(tmp_path / "unpacked")
    files = (file for file in tmp_path.rglob("*") if file.is_file())
    assert not [file for file in files if postgres.password[:16].encode() in file.read_bytes()]

    monkeypatch.delenv("VILOD_DATABASE_URL")
    with Project.restore(backup, tmp_path / "home") as home:
        assert home.add(tmp_path / "undone").added == 2
        assert [card.id for card in home.labels.cards()] == [1, 2, 3, 6, 7]


def test_neither_a_copied_folder_nor_a_backup_leads_to_the_same_tables(project, tmp_path):
    project.move()
    with zipfile.ZipFile(project.backup(tmp_path / "backup.zip").file) as real:
        comment = real.comment
    project.close()
    with zipfile.ZipFile(tmp_path / "pointing.zip", "w") as archive:
        archive.comment = comment
        archive.write(project.folder / "vilod.db", "vilod.db")
    with pytest.raises(VilodError, match="only points to PostgreSQL"):
        Project.restore(tmp_path / "pointing.zip", tmp_path / "restored")

    shutil.copytree(project.folder, tmp_path / "copy")
    with pytest.raises(VilodError, match="is a copy of"):
        Project(tmp_path / "copy")
    shutil.rmtree(project.folder)
    with Project(tmp_path / "copy") as moved:
        assert moved.status().boxes == 2
