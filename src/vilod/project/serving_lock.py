"""One server for a project at a time."""

from contextlib import AbstractContextManager
from pathlib import Path

from vilod.core.errors import VilodError
from vilod.disk.locks import locked


def sole_server(folder: Path) -> AbstractContextManager[None]:
    taken = VilodError(f"Another `vilod up` or `vilod serve` is already serving {folder}.")
    return locked(folder / "server.lock", taken)
