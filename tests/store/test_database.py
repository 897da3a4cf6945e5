"""What the code relies on, on SQLite and on PostgreSQL alike."""

import math
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from sqlalchemy import delete, func, select, text
from sqlalchemy.exc import IntegrityError

from vilod import VilodError
from vilod.store.database import Database, StorageError
from vilod.store.schema import AuthorRow, ClassRow, JobRow, ProjectRow, Row


@pytest.fixture
def db(each_database, tmp_path):
    with closing(Database(tmp_path / "100% #1?.db")) as db:
        assert db.engine.name.startswith(each_database)
        with db.write() as session:
            session.add(ProjectRow(id=1, name="counted"))
        yield db


def test_the_migrations_give_the_schema(sqlite, tmp_path):
    with closing(Database(tmp_path / "vilod.db")) as db, db.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Row.metadata) == []


def test_a_newer_project_is_refused(db):
    with db.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(VilodError, match="newer vilod"):
        Database(db.path)


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    path = tmp_path / "vilod.db"
    path.write_text("Someone's notes. " * 100)
    with pytest.raises(StorageError, match=r"vilod\.db: file is not a database"):
        Database(path)
    assert path.read_text() == "Someone's notes. " * 100


def test_a_full_disk_is_explained_and_loses_nothing(sqlite, empty_project):
    db = empty_project.workspace.db
    with pytest.raises(StorageError, match="Free some space"), db.write() as session:
        session.execute(text("PRAGMA max_page_count = 1"))
        session.add_all([AuthorRow(name="small"), AuthorRow(name="large" * 100_000)])
    with db.read() as session:
        assert session.scalars(select(AuthorRow.name)).all() == ["ann"]


def test_foreign_keys_are_enforced(db):
    with db.write() as session, pytest.raises(IntegrityError):
        session.add(ClassRow(project_id=404, name="orphan"))
        session.flush()


def test_writers_take_turns(db):
    def count(writer):
        with writer.write() as session:
            session.get_one(ProjectRow, 1).round += 1

    with closing(Database(db.path)) as second, ThreadPoolExecutor(4) as pool:
        list(pool.map(count, [db, second] * 20))
    with db.read() as session:
        assert session.get_one(ProjectRow, 1).round == 40


def test_a_reader_keeps_its_view_and_waits_for_nobody(db):
    rounds = select(ProjectRow.round)
    with db.read() as early:
        assert early.scalar(rounds) == 0
        with db.write() as writing:
            writing.get_one(ProjectRow, 1).round = 1
            writing.flush()
            with db.read() as during:
                assert during.scalar(rounds) == 0
        assert early.scalar(rounds) == 0
    with db.read() as late:
        assert late.scalar(rounds) == 1


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(names=st.sets(st.text("\0\1\2aB_é\\😀", max_size=4), max_size=8))
@example(names={"a", "B", "\0", "\1\1", "\1\2", "a\0b"})
def test_text_comes_back_as_it_was_and_in_byte_order(db, names):
    with db.write() as session:
        session.execute(delete(AuthorRow))
        session.add_all(AuthorRow(name=name) for name in names)
    with db.read() as session:
        assert session.scalars(select(AuthorRow.name).order_by("name")).all() == sorted(names)
        for name in names:
            assert session.scalars(select(AuthorRow.name).filter_by(name=name)).one() == name


def test_a_prefix_is_matched_to_the_letter(db):
    with db.write() as session:
        session.add_all(AuthorRow(name=name) for name in ("a_\\1", "A_\\2", "ab\\3"))
        starting = AuthorRow.name.startswith("a_\\", autoescape=True)
        assert session.scalars(select(AuthorRow.name).where(starting)).all() == ["a_\\1"]


def test_numbers_and_json_come_back_as_they_were(db):
    odd = {"z": math.inf, "a\0": [2**70, 0.1, None]}
    with db.write() as session:
        job = {"project_id": 1, "kind": "", "priority": 2**62, "arguments": odd}
        session.add(JobRow(**job, queued_at=0.1 + 0.2, seconds_left=math.nan))
    with db.read() as session:
        job = session.scalars(select(JobRow)).one()
        assert list(job.arguments.items()) == list(odd.items())
        assert (job.queued_at, job.seconds_left) == (0.1 + 0.2, None)
        assert repr(session.scalar(select(func.sum(JobRow.priority)))) == repr(2**62)
        assert session.get(JobRow, 2**40) is None


def test_rows_keep_their_order_when_they_change_and_nulls_are_lowest(db):
    with db.write() as session:
        session.add_all(ProjectRow(id=key, name="", folder="a") for key in (2, 3))
    with db.write() as session:
        session.get_one(ProjectRow, 2).round = 1
    with db.read() as session:
        assert [row.id for row in session.scalars(select(ProjectRow))] == [1, 2, 3]
        ids = select(ProjectRow.id)
        assert session.scalars(ids.order_by(ProjectRow.folder)).all() == [1, 2, 3]
        assert session.scalars(ids.order_by(ProjectRow.folder.desc())).all() == [2, 3, 1]
