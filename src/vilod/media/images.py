"""Reading an image file as one upright RGB frame."""

import io
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from vilod.core.boxes import at_most
from vilod.media.decoding import opened

BROWSER_TYPES = {
    "JPEG": "image/jpeg",
    "MPO": "image/jpeg",
    "PNG": "image/png",
    "WEBP": "image/webp",
    "GIF": "image/gif",
}
BROWSER_SIDE = 8192
BROWSER_BYTES = 20_000_000
TRAINER_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".avif", ".heic", ".heif", ".jp2"}
)


@dataclass(frozen=True)
class ImageFile:
    """An image on disk or in a bucket. Width and height are those of the upright image."""

    path: Path
    digest: str
    width: int
    height: int


@dataclass(frozen=True)
class Copy:
    """An image as it is handed to other tools."""

    data: bytes
    suffix: str
    orientation: int
    converted: bool = False


def probe(path: Path) -> ImageFile:
    """Checks that a file is a whole image, and measures it."""
    with opened(path) as found:
        file = ImageFile(path, found.digest, *found.size())
        found.check()
    return file


def load(file: ImageFile, size: tuple[int, int]) -> Image.Image:
    """The upright RGB image, resized to exactly `size` (width, height)."""
    with opened(file.path, file.digest) as found:
        return found.upright(size)


def orientation(file: ImageFile) -> int:
    """The EXIF orientation, 1 to 8."""
    with opened(file.path, file.digest) as found:
        return found.orientation


def for_browser(file: ImageFile) -> tuple[bytes, str]:
    """Bytes that a browser shows as the upright image, and their media type."""
    size = at_most((file.width, file.height), BROWSER_SIDE)
    with opened(file.path, file.digest) as found:
        image = found.image
        if (
            image.format in BROWSER_TYPES
            and image.mode in ("RGB", "L", "P", "1")
            and not image.has_transparency_data
            # A phone's MPO counts its depth map as a frame, which browsers pass over.
            and (image.format == "MPO" or not getattr(image, "is_animated", False))
            # Browsers disagree on an orientation in PNG, in WebP and in XMP.
            and found.orientation == 1
            and size == (file.width, file.height)
            and len(found.data) <= BROWSER_BYTES
        ):
            return found.data, BROWSER_TYPES[image.format]
        return _encoded(found.upright(size), "JPEG", quality=92, subsampling=0), "image/jpeg"


def as_jpeg(file: ImageFile, side: int, quality: int) -> bytes:
    """The upright pixels alone, with no side over `side`."""
    return _encoded(load(file, at_most((file.width, file.height), side)), "JPEG", quality=quality)


def for_export(file: ImageFile) -> Copy:
    """The file's own bytes, or a PNG where trainers pass over its format."""
    suffix = file.path.suffix
    with opened(file.path, file.digest) as found:
        if found.image.format in ("GIF", "PPM"):
            return Copy(_encoded(found.upright(found.size()), "PNG"), ".png", 1, converted=True)
        if suffix.lower() not in TRAINER_SUFFIXES:
            kind = str(found.image.format).lower()
            suffix = {"jpeg": ".jpg", "mpo": ".jpg", "jpeg2000": ".jp2"}.get(kind, f".{kind}")
        return Copy(found.data, suffix, found.orientation)


def _encoded(image: Image.Image, format: str, **options: int) -> bytes:
    image.info.clear()  # The source's colour profile and orientation no longer apply.
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()
