"""A process's connections to a PostgreSQL database, which all of its projects share."""

import threading
from collections import Counter
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from sqlalchemy import URL, create_engine, event, make_url
from sqlalchemy.dialects import registry
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError

from vilod.core.errors import VilodError
from vilod.store.backend import BUSY, WAIT_SECONDS, StorageError

THREADS = 10
"""How many of a process's threads use the database at once. The others wait for their turn."""
DEFAULTS = {
    "application_name": "vilod",
    "connect_timeout": "10",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
}
GONE = "The project's tables are gone. Was it deleted?"
ADVICE = {
    "25006": "It is read-only. Name the primary server.",
    "3F000": GONE,
    "42501": "Make the user the owner of the database.",
    "42P01": GONE,
    "53": "It has run out of space, memory or connections.",
    "55P03": BUSY,
}
"""By the start of an SQLSTATE, for errors that come from the server, and not from a bug."""
UNREACHABLE = "Check that it is running, and that VILOD_DATABASE_URL is right."

registry.register("postgresql.vilod", "vilod.store.postgres.dialect", "Dialect")


class Server:
    def __init__(self, address: str) -> None:
        url = _parse(address)
        self.name = f"{url.host or 'this machine'}:{url.port or 5432}/{url.database or ''}"
        self.users: set[object] = set()
        self._secrets = [url.password, *url.normalized_query.get("password", ())]
        self._turns = threading.Semaphore(THREADS)
        self._depth: Counter[int] = Counter()
        self.engine = create_engine(
            url,
            # Nothing outlasts a transaction, so a connection serves any project next.
            connect_args={"prepare_threshold": None},
            client_encoding="utf8",
            use_native_hstore=False,
            pool_size=THREADS,
            max_overflow=-1,
            pool_pre_ping=True,
        )
        event.listen(self.engine, "connect", self._configure)
        event.listen(self.engine, "handle_error", self._explain)

    @contextmanager
    def turn(self) -> Generator[None]:
        """A thread that has a turn may nest sessions: a limit on those could block all threads."""
        thread = threading.get_ident()
        if not self._depth[thread] and not self._turns.acquire(timeout=WAIT_SECONDS):
            raise self.error("all connections are in use", "Try again.")
        self._depth[thread] += 1
        try:
            yield
        finally:
            self._depth[thread] -= 1
            if not self._depth[thread]:
                del self._depth[thread]
                self._turns.release()

    def error(self, cause: str, advice: str) -> StorageError:
        for secret in filter(None, self._secrets):
            cause = cause.replace(secret, "***")
        return StorageError(f"Can't use PostgreSQL at {self.name}: {cause.rstrip('.')}. {advice}")

    def _configure(self, connection: psycopg.Connection[Any], _: object) -> None:
        connection.adapters.register_loader("numeric", _NumberLoader)
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            connection.close()
            raise self.error(f"its encoding is {encoding}", "Create it with ENCODING 'UTF8'.")

    def _explain(self, context: ExceptionContext) -> None:
        error = context.original_exception
        # A failed ping is no error: the pool then connects anew.
        if context.is_pre_ping or not isinstance(error, psycopg.Error):
            return
        state, cause = error.sqlstate or "", str(error).partition("\n")[0]
        if isinstance(error, psycopg.errors.ProgramLimitExceeded):
            raise VilodError(f"A name or path is too long for PostgreSQL: {cause}.")
        advice = ADVICE.get(state) or ADVICE.get(state[:2])
        if advice or context.connection is None or isinstance(error, psycopg.OperationalError):
            raise self.error(cause, advice or UNREACHABLE)


class _NumberLoader(Loader):
    """A sum of integers is an integer, and no `Decimal`."""

    def load(self, data: Buffer) -> float:
        digits = bytes(data)
        return int(digits) if digits.lstrip(b"-").isdigit() else float(digits)


def _parse(address: str) -> URL:
    # No part of a bad URL is shown, as any part may be the password.
    bad = VilodError(
        "VILOD_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE. "
        "In the password, write @ as %40 and % as %25."
    )
    try:
        url = make_url(address)
    except ArgumentError, ValueError:
        raise bad from None
    if url.get_backend_name() not in ("postgres", "postgresql") or address.count("@") > 1:
        raise bad
    return url.set(drivername="postgresql+vilod", query=DEFAULTS | dict(url.query))
