from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text
from sqlalchemy.exc import IntegrityError

from vilod import VilodError
from vilod.store.database import Database, StorageError
from vilod.store.schema import AuthorRow, ClassRow, ProjectRow, Row


@pytest.fixture
def db(tmp_path):
    with closing(Database(tmp_path / "100% #1?.db")) as db:
        yield db


def test_the_migrations_give_the_schema(db):
    with db.engine.connect() as connection:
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


def test_a_full_disk_is_explained_and_loses_nothing(db):
    with db.write() as session:
        session.add(AuthorRow(name="saved"))
    with pytest.raises(StorageError, match="Free some space"), db.write() as session:
        session.execute(text("PRAGMA max_page_count = 1"))
        session.add_all([AuthorRow(name="small"), AuthorRow(name="large" * 100_000)])
    with db.read() as session:
        assert session.scalars(select(AuthorRow.name)).all() == ["saved"]


def test_foreign_keys_are_enforced(db):
    with pytest.raises(IntegrityError), db.write() as session:
        session.add(ClassRow(project_id=404, name="orphan"))


def test_writers_take_turns(db):
    with db.write() as session:
        session.add(ProjectRow(id=1, name="counted"))

    def count(_):
        with db.write() as session:
            session.get_one(ProjectRow, 1).round += 1

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(40)))
    with db.read() as session:
        assert session.get_one(ProjectRow, 1).round == 40
