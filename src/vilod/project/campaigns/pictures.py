"""The picture that a volunteer sees."""

from vilod.media.images import ImageFile, as_jpeg
from vilod.store.cache import Cache, replacing

SIDE = 1600


def picture_of(file: ImageFile, cache: Cache) -> bytes:
    """A JPEG of the pixels alone. The file itself may tell who took it, and where."""
    path = cache.path(f"task-{SIDE}", file.digest)
    if path.exists() and (stored := path.read_bytes()):
        return stored
    picture = as_jpeg(file, SIDE, quality=85)
    with replacing(path, durable=False) as partial:
        partial.write_bytes(picture)
    return picture
