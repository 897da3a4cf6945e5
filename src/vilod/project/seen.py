"""Images as the frozen models see them, through the shared cache."""

import io
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vilod.core.arrays import Arrays, Floats, Pixels
from vilod.learn.base import Needs
from vilod.media.images import ImageFile, load
from vilod.models.features import Maps, Proposals
from vilod.models.frozen import FrozenModels
from vilod.store.cache import Cache, replacing

THUMBNAIL_SIDE = 320


@dataclass(frozen=True)
class SeenImage:
    file: ImageFile
    cache: Cache
    models: FrozenModels

    @property
    def size(self) -> tuple[int, int]:
        return self.file.width, self.file.height

    def embedding(self) -> Floats:
        def compute() -> Arrays:
            return {"embedding": self.models.embed(self._render, self.size).astype(np.float16)}

        return self._cached(self.models.embedding_kind(), compute)["embedding"]

    def proposals(self) -> Proposals:
        kind = self.models.stage_two_kind("proposals")
        return Proposals(
            **self._cached(kind, lambda: vars(self.models.propose(self._render, self.size)))
        )

    def maps(self, side: int, mirrored: bool = False) -> Maps:
        def compute() -> Arrays:
            return self.models.map(self._render, self.size, side, mirrored).arrays()

        view = f"maps-{side}-{'mirrored' if mirrored else 'plain'}"
        return Maps.load(self._cached(self.models.stage_two_kind(view), compute))

    def prepare(self, needs: Needs) -> None:
        """Makes sure that the cache has these features."""
        if needs.proposals:
            self.proposals()
        if needs.side:
            self.maps(needs.side)

    def thumbnail(self) -> bytes:
        path = self.cache.path(f"thumbnail-{THUMBNAIL_SIDE}", self.file.digest)
        if path.exists() and (data := path.read_bytes()):
            return data
        scale = min(1, THUMBNAIL_SIDE / max(self.size))
        width, height = (max(1, round(length * scale)) for length in self.size)
        buffer = io.BytesIO()
        load(self.file, (width, height)).save(buffer, "JPEG", quality=82)
        with replacing(path, durable=False) as partial:
            partial.write_bytes(buffer.getvalue())
        return buffer.getvalue()

    def _render(self, size: tuple[int, int]) -> Pixels:
        return np.asarray(load(self.file, size))

    def _cached(self, kind: str, compute: Callable[[], Arrays]) -> Arrays:
        arrays = self.cache.read(kind, self.file.digest)
        if arrays is None:
            arrays = compute()
            self.cache.write(kind, self.file.digest, arrays)
        return arrays
