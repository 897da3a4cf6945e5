"""The picture of a box that a person judges it by."""

import io
from functools import lru_cache

from PIL import Image

from vilod.core.errors import VilodError
from vilod.media.images import ImageFile, load
from vilod.store.cache import Cache

SIDE = 192
FILL = 0.8
"""The share of the picture that the box's longer side takes. The rest shows what is around it."""
BEYOND = (24, 26, 32)
"""The colour outside the image."""


def close_up(file: ImageFile, box: tuple[float, float, float, float], cache: Cache) -> bytes:
    """A square JPEG with the box in its middle."""
    x1, y1, x2, y2 = box
    width, height = file.width, file.height
    if not (-width <= x1 < x2 <= 2 * width and -height <= y1 < y2 <= 2 * height):
        raise VilodError(f"The box {box} is empty, or far outside {file.path.name}.")
    reach = max(x2 - x1, y2 - y1, 1) / FILL
    left, top = (x1 + x2 - reach) / 2, (y1 + y2 - reach) / 2
    key = f"{file.digest}_{left:.1f}_{top:.1f}_{reach:.1f}"
    return cache.picture(f"close-up-{SIDE}", key, lambda: _square(file, left, top, reach))


def _square(file: ImageFile, left: float, top: float, reach: float) -> bytes:
    # Powers of two, so that an image's boxes share a decoding, and JPEG can skip most of it.
    shrink = 1 << max(int(reach / SIDE).bit_length() - 1, 0)
    image = _decoded(file, shrink)
    across, down = image.width / file.width, image.height / file.height
    extent = left * across, top * down, (left + reach) * across, (top + reach) * down
    picture = image.transform(
        (SIDE, SIDE), Image.Transform.EXTENT, extent, Image.Resampling.BICUBIC, fillcolor=BEYOND
    )
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()


@lru_cache(maxsize=4)
def _decoded(file: ImageFile, shrink: int) -> Image.Image:
    return load(file, (max(1, file.width // shrink), max(1, file.height // shrink)))
