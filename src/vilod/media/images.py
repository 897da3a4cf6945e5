"""Reading an image file as one upright RGB frame."""

import hashlib
import io
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps

from vilod.core.errors import ImageError


@dataclass(frozen=True)
class ImageFile:
    """An image on disk. Width and height are those of the upright image."""

    path: Path
    digest: str
    width: int
    height: int


def probe(path: Path) -> ImageFile:
    """Checks that a file is a whole image, and measures it."""
    try:
        data = path.read_bytes()
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    except OSError as error:
        raise ImageError(f"{path} is not a readable image.") from error
    return ImageFile(path, hashlib.sha256(data).hexdigest(), *image.size)


def load(file: ImageFile, size: tuple[int, int]) -> Image.Image:
    """The upright RGB image, resized to exactly `size` (width, height)."""
    image = Image.open(file.path)
    image.draft("RGB", size)
    return ImageOps.exif_transpose(image).convert("RGB").resize(size, Image.Resampling.BICUBIC)


def for_browser(file: ImageFile) -> tuple[bytes, str]:
    """Bytes that a browser shows as the upright image, and their media type."""
    buffer = io.BytesIO()
    load(file, (file.width, file.height)).save(buffer, "JPEG", quality=92)
    return buffer.getvalue(), "image/jpeg"
