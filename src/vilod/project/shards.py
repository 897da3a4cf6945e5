"""A task on a Ray cluster whose nodes share no cache with this machine.

The task is tried on the cache alone first. Images that need more go out in batches, with the
entries that the task read. Each batch comes back as a shard: its results and its new entries.
Those are named by content, so storing a shard twice changes nothing.
"""

import math
import platform
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PIL.Image import Image

from vilod.core.errors import ImageError, VilodError
from vilod.jobs.cluster.link import Cluster
from vilod.jobs.cluster.node import Carried
from vilod.media.images import ImageFile, load
from vilod.models.frozen import FrozenModels
from vilod.project.batches import Task
from vilod.project.history import chunks
from vilod.project.seen import SeenImage
from vilod.store.cache import Cache

Entries = dict[tuple[str, str], bytes]
"""Files of the cache, by kind and digest."""

TURNS = 8
"""Batches for each worker in a slice, so that few workers wait at its end."""


@dataclass(frozen=True)
class Batch:
    files: list[ImageFile]
    entries: Entries


@dataclass(frozen=True)
class Shard[Result]:
    node: str
    outcomes: list[Result | ImageError]
    entries: Entries
    kinds: dict[str, set[str]]


class _Noting(Cache):
    """Notes, by digest, the kinds that were looked for."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.asked: dict[str, set[str]] = defaultdict(set)

    def path(self, kind: str, digest: str) -> Path:
        self.asked[digest].add(kind)
        return super().path(kind, digest)

    def entries(self, files: Sequence[ImageFile]) -> Entries:
        found = {}
        for file in files:
            for kind in self.asked[file.digest]:
                if (path := super().path(kind, file.digest)).is_file():
                    found[kind, file.digest] = path.read_bytes()
        return found


class _Unopened(SeenImage):
    def decoded(self, size: tuple[int, int]) -> Image:
        raise ImageError("The cache is not enough.")


def spread[Result](
    cluster: Cluster,
    task: Task[Result],
    files: Sequence[ImageFile],
    cache: Cache,
    models: Carried[FrozenModels],
    report: Callable[[int], None],
) -> list[Result | ImageError]:
    """What the task would give here. `report` is told how many images are done."""
    noting = _Noting(cache.folder)
    outcomes = task([_Unopened(file, noting, models.value) for file in files])
    left = [place for place, outcome in enumerate(outcomes) if isinstance(outcome, ImageError)]
    if not left:
        return outcomes
    done = len(files) - len(left)

    def tick() -> None:
        report(done)

    size = max(2, math.ceil(len(left) / cluster.workers(tick) / TURNS))
    places = list(chunks(left, size))
    groups = ([files[place] for place in group] for group in places)
    batches = [Batch(group, noting.entries(group)) for group in groups]
    with closing(cluster.map(partial(make_shard, task, models), batches, tick)) as shards:
        for number, shard in shards:
            _store(shard.entries, cache)
            for place, outcome in zip(places[number], shard.outcomes, strict=True):
                outcomes[place] = _checked(outcome, files[place], shard, noting)
            done += len(shard.outcomes)
            tick()
    return outcomes


def make_shard[Result](
    task: Task[Result], models: Carried[FrozenModels], batch: Batch
) -> Shard[Result]:
    """Runs on a node, and leaves nothing there."""
    with tempfile.TemporaryDirectory(prefix="vilod-") as folder:
        _store(batch.entries, Cache(Path(folder)))
        cache = _Noting(Path(folder))
        outcomes = task([SeenImage(file, cache, models.value) for file in batch.files])
        new = dict(cache.entries(batch.files).items() - batch.entries.items())
    return Shard(platform.node(), outcomes, new, cache.asked)


def _store(entries: Entries, cache: Cache) -> None:
    for (kind, digest), content in entries.items():
        cache.put(kind, digest, content)


def _checked[Result](
    outcome: Result | ImageError, file: ImageFile, shard: Shard[Result], here: _Noting
) -> Result | ImageError:
    if isinstance(outcome, ImageError):
        # Only this machine says that an image is gone: a node may merely lack a mount.
        try:
            load(file, (1, 1))
        except ImageError as error:
            return error
        raise VilodError(
            f"The Ray node {shard.node} can't read an image that this machine can. Nodes need the "
            f"images under the same path, or access to their bucket. {outcome}"
        )
    # A kind names the weights by their content.
    if other := here.asked[file.digest] - shard.kinds[file.digest]:
        raise VilodError(
            f"The Ray node {shard.node} has other weights than this machine under the same name, "
            f"for its {min(other).partition('-')[0]}. Give all nodes the same model files."
        )
    return outcome
