"""A schema of its own for each project, with one writer at a time."""

import re
import secrets
import threading
from collections.abc import Generator
from contextlib import contextmanager

from sqlalchemy import Connection, event
from sqlalchemy.orm import Session

from vilod.core.errors import VilodError
from vilod.store.backend import BUSY, VERSION_TABLE, WAIT_SECONDS, Backend
from vilod.store.postgres.server import Server
from vilod.store.sqlite import Signpost

NAME = re.compile("vilod_[0-9a-f]{16}")
READING = ["SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"]
WRITING = [
    "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
    f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'",
    # A machine that vanishes in mid-write holds the lock for a minute, and not for hours.
    "SET LOCAL tcp_keepalives_idle = 30",
    "SET LOCAL tcp_keepalives_interval = 10",
    "SET LOCAL tcp_keepalives_count = 3",
    "SELECT set_config('synchronous_commit', 'on', true) "
    "WHERE current_setting('synchronous_commit') = 'off'",
]
TUNING = [
    "SET LOCAL jit = off",
    # With the default of 4 MB, NOT IN over some 50,000 digests takes quadratic time.
    "SET LOCAL work_mem = '64MB'",
]

_servers: dict[str, Server] = {}
_servers_lock = threading.Lock()


class Schema(Backend):
    """Without a name, one that is yet to be `created`."""

    def __init__(self, address: str, name: str | None) -> None:
        name = name or f"vilod_{secrets.token_hex(8)}"
        if not NAME.fullmatch(name):
            raise VilodError(f"{name!r} is not the name of one of vilod's schemas.")
        with _servers_lock:
            if address not in _servers:
                _servers[address] = Server(address)
                event.listen(_servers[address].engine, "begin", _begin)
            self._server = _servers[address]
            self._server.users.add(self)
        super().__init__(self._server.engine.execution_options(schema=name))
        self.signpost = Signpost(self._server.name, name)
        self._writing = threading.Lock()

    @contextmanager
    def read(self) -> Generator[Session]:
        with self._server.turn(), super().read() as session:
            yield session

    @contextmanager
    def write(self) -> Generator[Session]:
        # Writers wait here, where they hold no connection that a reader could use.
        if not self._writing.acquire(timeout=WAIT_SECONDS):
            raise self._server.error("it is locked", BUSY)
        try:
            with self._server.turn(), super().write() as session:
                yield session
        finally:
            self._writing.release()

    @contextmanager
    def created(self) -> Generator[Connection]:
        """One transaction makes the schema and fills it, so a failure leaves nothing behind."""
        with self.writer.execution_options(creating=True).begin() as connection:
            connection.exec_driver_sql(f"CREATE SCHEMA {self.signpost.schema}")
            yield connection

    def drop(self) -> None:
        with self.writer.begin() as connection:
            connection.exec_driver_sql(f"DROP SCHEMA {self.signpost.schema} CASCADE")

    def close(self) -> None:
        with _servers_lock:
            self._server.users.discard(self)
            if not self._server.users:
                self._server.engine.dispose()


def _begin(connection: Connection) -> None:
    options = connection.get_execution_options()
    steps = [*(WRITING if options.get("writing") else READING), *TUNING]
    steps.append(f"SET LOCAL search_path = {options['schema']}")
    if options.get("writing") and not options.get("creating"):
        # This mode shuts out other writers, and lets readers and pg_dump through.
        steps.append(f"LOCK TABLE {VERSION_TABLE} IN EXCLUSIVE MODE")
    connection.exec_driver_sql("; ".join(steps))
