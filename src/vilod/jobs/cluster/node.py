"""What a Ray worker does with a batch."""

import hashlib
import os
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from vilod.core.errors import VilodError, cause_of

_made: dict[Callable[..., Any], Carried[Any]] = {}
"""The latest model from each function that makes one."""


@dataclass(frozen=True)
class Carried[Held]:
    """A model inside a task. A worker gets only `make`, and calls it once for each `key`."""

    value: Held
    key: str
    make: partial[Held]

    def __reduce__(self) -> tuple[Any, ...]:
        return _arrive, (self.key, self.make)


def _arrive[Held](key: str, make: partial[Held]) -> Carried[Held]:
    if make.func not in _made or _made[make.func].key != key:
        _made[make.func] = Carried(make(), key, make)
    return _made[make.func]


@cache
def release() -> str:
    """Names the code by its content, as clones of different days share a version number."""
    package, digest = Path(__file__).parents[2], hashlib.sha256()
    for path in sorted(package.rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_text(encoding="utf-8").encode())
    return f"vilod build {digest.hexdigest()[:12]}"


def answer(where: str, ticket: Any, cores: int, number: int, batch: bytes) -> object:
    """The batch's number and result, or a problem as text."""
    os.environ["VILOD_CORES"] = str(cores)
    try:
        return number, pickle.dumps(_work(ticket)(pickle.loads(batch)))
    except VilodError as error:
        return f"{where} can't do the work. {error}"
    except Exception as error:
        return f"{where} can't do the work. {type(error).__name__}: {cause_of(error)}."


@lru_cache(1)
def _work(ticket: Any) -> Any:
    import ray

    return pickle.loads(ray.get(ticket))
