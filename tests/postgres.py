"""A real PostgreSQL server on loopback, in a folder that is deleted afterwards."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import psycopg

from tests.support import eventually, free_port, program


class Postgres:
    """`url` is that of an ordinary user who owns one database, as a hosted server would give."""

    def __init__(self, folder):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self.programs = Path(program("initdb", "postgresql", *debian)).parent
        self.folder, self.port = folder, free_port()
        self.password = f"{secrets.token_hex(8)}@/:%"
        self.url = self.url_of("vilod", "vilod")
        self._owner = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            self._owner = {"user": "nobody", "extra_groups": []}

    def url_of(self, user, database):
        return f"postgresql://{user}:{quote(self.password, '')}@127.0.0.1:{self.port}/{database}"

    def create(self):
        (self.folder / "password").write_text(self.password)
        (self.folder / "password").chmod(0o644)
        options = "-D data -U admin --pwfile password -A scram-sha-256 -E UTF8 --no-sync"
        # English rules sort and compare text differently from SQLite, as on most real servers.
        locale = "--locale C --locale-provider icu --icu-locale en"
        assert self._run("initdb", *options.split(), *locale.split()).wait() == 0, self._log()

    def start(self):
        options = f"-D data -h 127.0.0.1 -p {self.port} -c unix_socket_directories= -c fsync=off"
        self._process = self._run("postgres", *options.split())
        eventually(self._is_ready)

    def stop(self):
        self._process.send_signal(signal.SIGINT)
        self._process.wait()

    def ask(self, statement, database="vilod"):
        """Runs SQL as the administrator."""
        with psycopg.connect(self.url_of("admin", database), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def schemas(self):
        return {name for (name,) in self.ask("SELECT nspname FROM pg_namespace")}

    def _run(self, name, *arguments):
        with (self.folder / "log").open("a") as log:
            command = [self.programs / name, *arguments]
            return subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **self._owner)

    def _is_ready(self):
        assert self._process.poll() is None, self._log()
        try:
            return self.ask("SELECT 1", "postgres")
        except psycopg.OperationalError:
            return False

    def _log(self):
        return (self.folder / "log").read_text()


@contextmanager
def running_postgres():
    # Not pytest's folder, which only its owner may enter. Each project is some 150 files, and
    # deleting those of a whole run from a disk can take a minute.
    memory = Path("/dev/shm")
    place = memory if memory.is_dir() and shutil.disk_usage(memory).free > 4 << 30 else None
    with tempfile.TemporaryDirectory(prefix="vilod-postgres-", dir=place) as folder:
        server = Postgres(Path(folder))
        server.create()
        server.start()
        try:
            server.ask(f"CREATE USER vilod PASSWORD '{server.password}'", "postgres")
            server.ask("CREATE DATABASE vilod OWNER vilod", "postgres")
            yield server
        finally:
            server.stop()
