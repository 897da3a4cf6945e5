"""Projects as earlier versions stored them. Every later version opens them whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest import mock
from zipfile import ZipFile

import pytest
from sqlalchemy import inspect, text

from tests.faults.reading import PASSWORD, PROJECT, predict, read_all
from tests.support import box
from vilod import Team
from vilod.project.records import Edit
from vilod.store.database import MIGRATIONS, Database
from vilod.team.team import MIGRATIONS as TEAM_MIGRATIONS

STORED = sorted(Path(__file__).with_name("stored").glob("*.zip"))


def unpack(stored, home):
    with ZipFile(stored) as archive:
        archive.extractall(home)
    return json.loads((home / "record.json").read_text())


def move_unmigrated(file, migrations, spare):
    """To PostgreSQL as the version that wrote it would, so that later migrations run there."""
    with closing(sqlite3.connect(file)) as connection:
        (revision,) = connection.execute("SELECT version_num FROM alembic_version").fetchone()
    shutil.copytree(migrations, spare)
    for later in spare.glob("versions/[0-9]*.py"):
        if later.name.split("_")[0] > revision:
            later.unlink()
    with closing(Database(file, spare)) as db:
        db.move()


def like(recorded, shown):
    """What is shown now, without the fields that records have gained since."""
    if isinstance(recorded, dict) and isinstance(shown, dict):
        return {key: like(recorded[key], shown[key]) for key in recorded if key in shown}
    if isinstance(recorded, list) and isinstance(shown, list) and len(recorded) == len(shown):
        return [like(old, new) for old, new in zip(recorded, shown, strict=True)]
    return pytest.approx(shown, rel=1e-5) if isinstance(shown, float) else shown


def shrunk(db, recorded):
    """The tables that have lost rows, as when rebuilding one sets off a cascade."""
    with db.read() as session:
        return [
            table
            for table in inspect(session.connection()).get_table_names()
            if session.scalar(text(f"SELECT count(*) FROM {table}")) < recorded.get(table, 0)
        ]


@pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored.stem)
def test_a_stored_project_opens_whole(each_database, stored, tmp_path):
    home, database = tmp_path / "home", f"projects/{PROJECT}/vilod.db"
    record = unpack(stored, home)
    if each_database == "postgres":
        move_unmigrated(home / "team.db", TEAM_MIGRATIONS, tmp_path / "team-migrations")
        move_unmigrated(home / database, MIGRATIONS, tmp_path / "migrations")

    with Team(home) as team:
        project, then = team.projects.open(PROJECT, author="ann"), record["shown"]["history"][0]
        with mock.patch("time.time", lambda: then["at"]):  # Tasks and leases age.
            shown = read_all(team)
        assert project.workspace.db.engine.name.startswith(each_database)
        for part, recorded in record["shown"].items():
            assert recorded == like(recorded, shown[part]), part
        assert not shrunk(team.db, record["rows"]["team.db"])
        assert not shrunk(project.workspace.db, record["rows"][database])

        assert team.keys.sign_in("bob", PASSWORD)
        mistaken = project.labels.card(3).boxes
        assert len(project.labels.undo(3).boxes) == len(mistaken) + 1
        assert project.labels.save(22, Edit(boxes=[box()])).state == "done"
        if each_database == "sqlite":  # The model's file is the same for both.
            for now, then in zip(predict(project), record["predicted"], strict=True):
                assert now["name"] == then.pop("name")
                assert {key: now[key] for key in then} == pytest.approx(then, abs=3)
