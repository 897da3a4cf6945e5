"""A Ray cluster, reached through a process of its own.

Ray reads its settings on import, takes over signals and standard output, and ends its process
when the head node is lost. In a child, none of that reaches the caller.
"""

import os
import pickle
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from vilod.core.errors import VilodError, needs_extra
from vilod.store.cache import Cache

Tick = Callable[[], None]
"""Called now and then during a wait. It may raise to stop the work."""

VARIABLE = "VILOD_RAY"
LOCAL = "local"
LOOPBACK = ("localhost", "127.0.0.1", "::1")
REACH_SECONDS = 5
JOIN_SECONDS = 90
STOP_SECONDS = 10
TICK_SECONDS = 0.25


class Cluster:
    """`address` is `local`, or the head node's `HOST:PORT`. It connects when first needed."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._driver: _Driver | None = None
        self._workers = 0

    def workers(self, tick: Tick) -> int:
        """How many batches run at once."""
        with self._connected(tick):
            return self._workers

    def map[Batch, Result](
        self, work: Callable[[Batch], Result], batches: Sequence[Batch], tick: Tick
    ) -> Generator[tuple[int, Result]]:
        """Each batch's number and result, once, as they finish. Everything must pickle."""
        with self._connected(tick) as driver:
            driver.send((pickle.dumps(work), [pickle.dumps(batch) for batch in batches]))
            for _ in batches:
                number, result = driver.receive(tick)
                yield number, pickle.loads(result)
            self._workers = driver.receive(tick)

    def close(self) -> None:
        driver, self._driver = self._driver, None
        if driver:
            driver.close()

    @contextmanager
    def _connected(self, tick: Tick) -> Generator[_Driver]:
        try:
            if self._driver is None:
                self._driver = _Driver(self.address)
                self._workers = self._driver.receive(tick, joining=True)
            yield self._driver
        except BaseException:
            self.close()  # That also stops the batches that are still running.
            raise


class _Driver:
    def __init__(self, address: str) -> None:
        self._address = address
        environment = _environment(address)
        # A socket's path is short, and a Mac's own temporary folder would use most of it up.
        short = os.environ.get("RAY_TMPDIR", "/tmp" if os.name == "posix" else None)
        self._folder = tempfile.mkdtemp(prefix="vilod-", dir=short)
        environment["TMPDIR"] = self._folder  # For what a local worker leaves when it is killed.
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._reader = ThreadPoolExecutor(1)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.driver", address, self._folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=environment,
            start_new_session=True,  # Ctrl+C is for the caller, who then closes this.
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._answers = self._process.stdin, self._process.stdout

    def send(self, request: object) -> None:
        with suppress(BrokenPipeError):  # `receive` tells why.
            pickle.dump(request, self._requests)
            self._requests.flush()

    def receive(self, tick: Tick, joining: bool = False) -> Any:
        reading = self._reader.submit(pickle.load, self._answers)
        deadline = time.monotonic() + (JOIN_SECONDS if joining else float("inf"))
        while not wait([reading], TICK_SECONDS).done:
            tick()
            if time.monotonic() > deadline:
                raise self._failure(joining)
        try:
            answer = reading.result()
        except (EOFError, pickle.UnpicklingError) as error:
            raise self._failure(joining) from error
        if isinstance(answer, str):
            raise VilodError(answer)
        return answer

    def close(self) -> None:
        with suppress(BrokenPipeError):
            self._requests.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(STOP_SECONDS)
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder, ignore_errors=True)  # It does so itself, unless Ray ended it.
        self._reader.shutdown()
        self._answers.close()
        self._log.close()

    def _failure(self, joining: bool) -> VilodError:
        cluster = f"the Ray cluster at {self._address}"
        if not joining:
            what = "Ray has stopped. Finished work is kept, so run this again."
        elif self._address == LOCAL:
            what = "Ray did not start."
        else:
            what = f"Can't join {cluster}. Is that its head node, and is this machine a node of it?"
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return VilodError(f"{what} Its log ends: {lines[-1][:400]}" if lines else what)


def reach(address: str) -> str:
    """The head node's host. This refuses at once what Ray would try for minutes."""
    if not (find_spec("ray") and find_spec("pyarrow")):
        raise VilodError(needs_extra("Ray", "ray"))
    return LOOPBACK[0] if address == LOCAL else _answering_host(address)


def _environment(address: str) -> dict[str, str]:
    environment = {"RAY_AUTH_MODE": "token", **os.environ, "RAY_USAGE_STATS_ENABLED": "0"}
    if address == LOCAL:
        environment |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
        environment["VILOD_CACHE"] = str(Cache().folder)  # Workers start in another folder.
    if reach(address) in LOOPBACK:
        # On any system, this makes Ray keep to loopback. It would otherwise look up the route to
        # a public DNS server, and listen on that interface.
        environment["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    return environment


def _answering_host(address: str) -> str:
    try:
        parts = urlsplit(f"//{address}")
        if not (parts.netloc == address and parts.hostname and parts.port):
            raise ValueError(address)
        socket.create_connection((parts.hostname, parts.port), REACH_SECONDS).close()
    except ValueError as error:
        raise VilodError(
            f"“{address}” is not a Ray address. Give `local`, or the head node as HOST:PORT, "
            "such as head:6379. Ray Data does not work through ray:// or http://."
        ) from error
    except OSError as error:
        raise VilodError(
            f"Can't reach the Ray cluster at {address}: {error.strerror or error}."
        ) from error
    return parts.hostname
