"""Files for work under way, and telling them from those that a killed process has left."""

import shutil
import time
import uuid
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from vilod.disk.locks import locked

IDLE_SECONDS = 3600


@contextmanager
def held_folder(parent: Path, prefix: str) -> Generator[Path]:
    """A new folder that lasts as long as the block. Abandoned ones of its prefix make room."""
    for folder in abandoned(parent, prefix):
        remove(folder)
    folder = parent / f"{prefix}{uuid.uuid4().hex[:12]}"
    # The lock comes first, and the system lifts it however its holder ends.
    with _lock(folder):
        try:
            folder.mkdir()
            yield folder
        finally:
            remove(folder)


def abandoned(parent: Path, prefix: str) -> Iterator[Path]:
    """The folders of `held_folder` whose process is gone. Each is held while it is yielded."""
    for folder in filter(Path.is_dir, sorted(parent.glob(f"{prefix}*"))):
        with suppress(BlockingIOError, PermissionError), _lock(folder):
            yield folder


def idle(paths: Iterable[Path], seconds: float = IDLE_SECONDS) -> Iterator[Path]:
    """Those that nobody has written to for so long."""
    for path in list(paths):
        with suppress(FileNotFoundError):
            if time.time() - path.lstat().st_mtime > seconds:
                yield path


def remove(path: Path) -> None:
    """A file or a folder, as far as it can be removed."""
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


@contextmanager
def _lock(folder: Path) -> Generator[None]:
    file = folder.with_name(f"{folder.name}.lock")
    with ExitStack() as stack, locked(file, BlockingIOError()):
        stack.callback(remove, file)
        yield
