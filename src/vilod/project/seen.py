"""Images as the frozen models see them, through the shared cache."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from PIL.Image import Image
from PIL.Image import open as open_image

from vilod.core import distortion
from vilod.core.arrays import Arrays, Floats, Pixels
from vilod.core.boxes import at_most
from vilod.core.detections import Detections
from vilod.core.distortion import Distortion
from vilod.learn.base import Needs
from vilod.media.images import ImageFile, load
from vilod.models.features import Maps, Proposals, Queries
from vilod.models.frozen import VERSION, Detector, FrozenModels
from vilod.select.usable import sharpness
from vilod.store.cache import Cache

THUMBNAIL_SIDE = 320
THUMBNAILS = f"thumbnail-{THUMBNAIL_SIDE}"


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
            # One decoding serves both. The embedding needs fewer pixels than the thumbnail has.
            small, picture = self._make_thumbnail()
            self._store_thumbnail(picture)
            embedding = self.models.embed(lambda size: np.asarray(small.resize(size)), self.size)
            return {"embedding": embedding.astype(np.float16)}

        return self.cached(self.models.embedding_kind(), compute)["embedding"]

    def sharpness(self) -> float:
        return sharpness(np.asarray(open_image(io.BytesIO(self.thumbnail())).convert("L")))

    def queries(self) -> Queries:
        kind = self.models.stage_two_kind("queries")
        return Queries(**self.cached(kind, lambda: vars(self.models.query(self.pixels, self.size))))

    def detected(self, detector: Detector) -> Detections:
        kind = f"detections-v{VERSION}-{detector.key}"
        return Detections(
            **self.cached(kind, lambda: vars(detector.detect(self.pixels, self.size)))
        )

    def proposals(self) -> Proposals:
        own, kind = self.models.own, self.models.stage_two_kind("proposals")

        def compute() -> Arrays:
            found = self.detected(own) if own else self.queries()
            return vars(self.models.propose(self.pixels, self.size, found))

        return Proposals(**self.cached(f"own-{own.key}-{kind}" if own else kind, compute))

    def maps(self, side: int, mirrored: bool = False) -> Maps:
        def compute() -> Arrays:
            return self.models.map(self.pixels, self.size, side, mirrored).arrays()

        view = f"maps-{side}-{'mirrored' if mirrored else 'plain'}"
        return Maps.load(self.cached(self.models.stage_two_kind(view), compute))

    def prepare(self, needs: Needs) -> None:
        """Makes sure that the cache has these features."""
        if needs.pixels:
            self.pixels((1, 1))
        if needs.proposals:
            self.proposals()
        if needs.side:
            self.maps(needs.side)

    def thumbnail(self) -> bytes:
        return self.cache.picture(THUMBNAILS, self.file.digest, lambda: self._make_thumbnail()[1])

    def _make_thumbnail(self) -> tuple[Image, bytes]:
        image, buffer = self.decoded(at_most(self.size, THUMBNAIL_SIDE)), io.BytesIO()
        image.save(buffer, "JPEG", quality=82)
        return image, buffer.getvalue()

    def _store_thumbnail(self, picture: bytes) -> None:
        self.cache.keep_picture(THUMBNAILS, self.file.digest, picture)

    def pixels(self, size: tuple[int, int]) -> Pixels:
        return np.asarray(self.decoded(size))

    def decoded(self, size: tuple[int, int]) -> Image:
        """The one way to the file, which `shards` closes to see what the cache can answer."""
        return load(self.file, size)

    def cached(self, kind: str, compute: Callable[[], Arrays]) -> Arrays:
        arrays = self.cache.read(kind, self.file.digest)
        if arrays is None:
            arrays = compute()
            self.cache.write(kind, self.file.digest, arrays)
        return arrays


@dataclass(frozen=True)
class StrongView(SeenImage):
    """The image under the one distortion that its content draws, so that it can be cached."""

    @property
    def distortion(self) -> Distortion:
        return Distortion.drawn(int(self.file.digest[:8], 16))

    def pixels(self, size: tuple[int, int]) -> Pixels:
        width, height = (max(1, round(length * self.distortion.zoom)) for length in size)
        return self.distortion.apply(self.decoded((width, height)), size)

    def cached(self, kind: str, compute: Callable[[], Arrays]) -> Arrays:
        return super().cached(f"strong{distortion.VERSION}-{kind}", compute)


@dataclass(frozen=True)
class Glimpse(SeenImage):
    """A video's frame, which is seen once. Its features would only fill the cache."""

    frame: Image
    features: dict[str, Arrays] = field(default_factory=dict)

    def pixels(self, size: tuple[int, int]) -> Pixels:
        return np.asarray(self.frame.resize(size, reducing_gap=3))

    def cached(self, kind: str, compute: Callable[[], Arrays]) -> Arrays:
        if kind not in self.features:
            self.features[kind] = compute()
        return self.features[kind]


@dataclass(frozen=True)
class Passing(SeenImage):
    """An image that was sent for a prediction. It leaves nothing in the cache, unless it stays."""

    features: dict[str, Arrays] = field(default_factory=dict)

    def cached(self, kind: str, compute: Callable[[], Arrays]) -> Arrays:
        if kind not in self.features:
            self.features[kind] = self.cache.read(kind, self.file.digest) or compute()
        return self.features[kind]

    def stay(self) -> None:
        for kind, arrays in self.features.items():
            self.cache.write(kind, self.file.digest, arrays)

    def thumbnail(self) -> bytes:
        return self._make_thumbnail()[1]

    def _store_thumbnail(self, picture: bytes) -> None:
        """It is made again if the image stays."""
