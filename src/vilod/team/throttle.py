"""Slowing down whoever guesses passwords."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import contextmanager
from typing import NamedTuple

from vilod.core.errors import ThrottledError
from vilod.core.networks import network_of

WINDOW_SECONDS = 15 * 60
PER_NAME_AND_ADDRESS = 5
PER_ADDRESS = 30
PER_NAME = 50
"""High enough that a few addresses can't lock its owner out."""


class _Attempt(NamedTuple):
    at: float
    name: str
    network: str


class Throttle:
    """Counts recent failures, in memory. Each costs a slow hash, so they stay few."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._failures: deque[_Attempt] = deque()
        self._lock = threading.Lock()

    @contextmanager
    def attempt(self, name: str, address: str) -> Generator[None]:
        """Counts as a failure unless the block succeeds, so guesses sent at once count too."""
        with self._lock:
            new = _Attempt(self._clock(), name, network_of(address))
            while self._failures and self._failures[0].at <= new.at - WINDOW_SECONDS:
                self._failures.popleft()
            if seconds := self._wait(new):
                minutes = math.ceil(seconds / 60)
                raise ThrottledError(f"Too many attempts. Try again in {minutes} min.", seconds)
            self._failures.append(new)
        yield
        with self._lock:
            self._failures = deque(old for old in self._failures if old[1:] != new[1:])

    def _wait(self, new: _Attempt) -> int:
        by_name = [old for old in self._failures if old.name == new.name]
        counts = (
            (by_name, PER_NAME),
            ([old for old in by_name if old.network == new.network], PER_NAME_AND_ADDRESS),
            ([old for old in self._failures if old.network == new.network], PER_ADDRESS),
        )
        ends = [found[-most].at + WINDOW_SECONDS for found, most in counts if len(found) >= most]
        return math.ceil(max(ends, default=new.at) - new.at)
