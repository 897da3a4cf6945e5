"""What can go wrong with a database that is another program."""

import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from urllib.parse import quote

import pytest
from sqlalchemy import func, select, text

from tests.support import free_port
from vilod import Team, VilodError
from vilod.store.database import URL_VARIABLE, Database, StorageError
from vilod.store.postgres.server import THREADS
from vilod.store.schema import AuthorRow

CONNECTIONS = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'vilod'"


@pytest.fixture
def db(postgres, tmp_path):
    with closing(Database(tmp_path / "vilod.db")) as db:
        yield db


def names(db):
    with db.read() as session:
        return session.scalars(select(AuthorRow.name)).all()


def add(db, name):
    with db.write() as session:
        session.add(AuthorRow(name=name))


def test_projects_share_few_connections_and_no_rows(db, postgres, tmp_path):
    def work(number):
        own = opened[number % len(opened)]
        with own.read() as session:
            session.execute(select(func.pg_sleep(0.02)))
            return names(own), session.scalar(text(CONNECTIONS))

    with ExitStack() as stack, closing(Database(tmp_path / "other.db")) as other:
        add(db, "ann")
        add(other, "bob")
        before = postgres.ask(CONNECTIONS)[0][0]
        opened = [stack.enter_context(closing(Database(d.path))) for d in [db, other] * 20]
        assert postgres.ask(CONNECTIONS)[0][0] == before
        with ThreadPoolExecutor(40) as pool:
            seen, connections = zip(*pool.map(work, range(80)), strict=True)
    assert list(seen) == [["ann"], ["bob"]] * 40
    assert max(connections) - before <= 2 * THREADS + 5  # A closed one lingers for a moment.


def test_a_restart_loses_only_the_open_transaction(db, postgres):
    add(db, "saved")
    try:
        with pytest.raises(StorageError), db.write() as session:
            session.add(AuthorRow(name="cut off"))
            session.flush()
            postgres.stop()
        with pytest.raises(StorageError, match="Check that it is running"):
            names(db)
    finally:
        postgres.start()
    assert names(db) == ["saved"]
    postgres.stop()
    postgres.start()
    add(db, "unaware")
    assert names(db) == ["saved", "unaware"]


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("postgresql://vilod:hunter2@127.0.0.1:{port}/vilod", "authentication failed"),
        ("postgres://vilod@127.0.0.1:{port}/vilod?password=hunter2", "authentication failed"),
        ("postgresql://vilod:hunter2@127.0.0.1:{closed}/vilod", "Check that it is running"),
        ("postgresql://vilod:{password}@127.0.0.1:{port}/none", '"none" does not exist'),
        ("postgresql://vilod:{password}@127.0.0.1:{port}/postgres", "Make the user the owner"),
        ("postgresql://vilod:x@hunter2@127.0.0.1:{port}/vilod", "write @ as %40"),
        ("postgresql://vilod:hunter2/vilod", "must look like"),
        ("mysql://vilod:hunter2@127.0.0.1:{closed}/vilod", "must look like"),
        ("password=hunter2", "must look like"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(
    postgres, monkeypatch, tmp_path, url, message
):
    password = quote(postgres.password, "")
    monkeypatch.setenv(
        URL_VARIABLE, url.format(port=postgres.port, closed=free_port(), password=password)
    )
    with pytest.raises(VilodError, match=message) as raised:
        Database(tmp_path / "vilod.db")
    shown = "".join(traceback.format_exception(raised.value))
    assert "hunter2" not in shown and postgres.password[:16] not in shown


def test_tables_that_are_out_of_reach_are_never_made_anew(db, postgres, monkeypatch):
    monkeypatch.setenv(URL_VARIABLE, postgres.url_of("admin", "postgres"))
    with pytest.raises(StorageError, match=f"points to the schema {db.signpost.schema}"):
        Database(db.path)
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(VilodError, match=r"pip install '\.\[postgres\]'"):
        Database(db.path)
    monkeypatch.delenv(URL_VARIABLE)
    with pytest.raises(VilodError, match=f"at 127.0.0.1:{postgres.port}/vilod. Set the variable"):
        Database(db.path)


def test_a_dropped_schema_is_gone_for_all(db, postgres):
    with closing(Database(db.path)) as second:
        second.drop()
    assert db.signpost.schema not in postgres.schemas()
    with pytest.raises(StorageError, match="Was it deleted"):
        add(db, "late")


def test_a_project_that_a_team_fails_to_make_leaves_no_schema(postgres, tmp_path):
    with Team(tmp_path / "home") as team:
        before = postgres.schemas()
        with pytest.raises(VilodError, match="nobody"):
            team.projects.create("Zoo", owner="nobody")
    assert postgres.schemas() == before
