"""The picture that a volunteer sees."""

from vilod.media.images import ImageFile, as_jpeg
from vilod.store.cache import Cache

SIDE = 1600


def picture_of(file: ImageFile, cache: Cache) -> bytes:
    """A JPEG of the pixels alone. The file itself may tell who took it, and where."""
    return cache.picture(f"task-{SIDE}", file.digest, lambda: as_jpeg(file, SIDE, quality=85))
