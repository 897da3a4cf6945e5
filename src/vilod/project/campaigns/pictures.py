"""The picture that a volunteer sees."""

import io

from vilod.media.images import ImageFile, load
from vilod.store.cache import Cache, replacing

SIDE = 1600


def picture_of(file: ImageFile, cache: Cache) -> bytes:
    """A JPEG of the pixels alone. The file itself may tell who took it, and where."""
    path = cache.path(f"task-{SIDE}", file.digest)
    if path.exists() and (stored := path.read_bytes()):
        return stored
    scale = min(1.0, SIDE / max(file.width, file.height))
    image = load(file, (max(1, round(file.width * scale)), max(1, round(file.height * scale))))
    image.info.clear()
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=85)
    with replacing(path, durable=False) as partial:
        partial.write_bytes(buffer.getvalue())
    return buffer.getvalue()
