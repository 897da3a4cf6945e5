"""Opening an image file by its content, within limits."""

import hashlib
import importlib
import importlib.util
import io
import re
import stat
import struct
import threading
import warnings
from collections.abc import Generator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from vilod.core.errors import BucketError, ImageError, needs_extra
from vilod.media import read_ahead
from vilod.media.objects import ObjectPath
from vilod.media.pixels import to_rgb

MAX_PIXELS = 160_000_000
MAX_FILE_BYTES = 1_000_000_000
LARGE = 40_000_000
"""Above this many pixels or bytes, images take turns, so that threads don't multiply memory."""

# Named one by one, because some of Pillow's other readers start outside programs.
FORMATS = ["JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF", "AVIF", "JPEG2000", "PPM"]
if importlib.util.find_spec("pillow_heif"):
    importlib.import_module("pillow_heif").register_heif_opener()
    FORMATS.append("HEIF")
HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftyphevc", b"ftypmif1", b"ftypmsf1")
JPEG_SCAN, JPEG_END = b"\xff\xda", b"\xff\xd9"
JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7]")
"""Within a scan, that byte is followed by a zero or by a restart's number."""

TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
"""What makes an image of each EXIF orientation upright. From 5 on, the sides swap."""

warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # `MAX_PIXELS` rules.
_one_large = threading.RLock()


@dataclass(frozen=True)
class Opened:
    """A file's bytes and header. Its pixels can be decoded once."""

    data: bytes
    digest: str
    image: ImageFile.ImageFile
    orientation: int

    def size(self) -> tuple[int, int]:
        """Of the upright image, until it is decoded."""
        return self._stored(self.image.size)

    def check(self) -> None:
        """Reads to the end as cheaply as the format allows."""
        if self.image.format == "PNG" and getattr(self.image, "tile", None):
            self.image.verify()
            return
        if self.image.format == "JPEG" and "progressive" not in self.image.info:
            self.image.fp = io.BytesIO(_without_sound_scan(self.data))
        self.image.draft("L", (1, 1))
        self.image.load()

    def upright(self, size: tuple[int, int]) -> Image.Image:
        size = self._stored(size)
        # A reduced JPEG is padded to whole pixels. Resizing the padding too would shift boxes.
        _, area = self.image.draft("RGB", size) or (None, None)
        self.image.load()
        image = to_rgb(self.image).resize(size, Image.Resampling.BICUBIC, area, reducing_gap=3)
        return image.transpose(TURNS[self._turn]) if self._turn in TURNS else image

    @property
    def _turn(self) -> int:
        return 1 if self.image.format == "TIFF" else self.orientation  # Pillow turns these itself.

    def _stored(self, size: tuple[int, int]) -> tuple[int, int]:
        return (size[1], size[0]) if self._turn >= 5 else size


@contextmanager
def opened(path: Path, digest: str | None = None) -> Generator[Opened]:
    """Any failure but a bucket's outage becomes an ImageError of the form `path: reason`."""
    too_large = f"The image has more than the limit of {MAX_PIXELS // 10**6} million pixels."
    with ExitStack() as stack:
        try:
            data = _read(path, digest, stack)
            # The bytes that were hashed are the ones decoded, even if the file changes now.
            found = hashlib.sha256(data).hexdigest()
            if digest not in (None, found):
                raise ImageError("The file has changed since it was added. Add it again.")
            image = _identify(data)
            if image.width * image.height > MAX_PIXELS:
                raise ImageError(too_large)
            if image.width * image.height > LARGE:
                stack.enter_context(_one_large)
            yield Opened(data, found, image, _orientation(image, data))
        except BucketError:
            raise
        except ImageError as error:
            raise ImageError(f"{path}: {error}") from error
        except Image.DecompressionBombError as error:
            raise ImageError(f"{path}: {too_large}") from error
        except Exception as error:  # Pillow's readers raise nearly every type on damaged files.
            raise ImageError(f"{path}: The image is truncated or damaged ({error}).") from error


def _read(path: Path, digest: str | None, stack: ExitStack) -> bytes:
    def admit(size: int) -> None:
        if size > MAX_FILE_BYTES:
            raise ImageError(f"The file is over the limit of {MAX_FILE_BYTES // 10**6:,} MB.")
        if size > LARGE:
            stack.enter_context(_one_large)

    try:
        if isinstance(path, ObjectPath):
            return read_ahead.fetch(path, digest, admit)
        str(path).encode()
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise ImageError("This is not a regular file.")
        admit(status.st_size)
        return path.read_bytes()
    except UnicodeEncodeError as error:
        raise ImageError("The file's name is not valid UTF-8. Rename it.") from error
    except FileNotFoundError as error:
        raise ImageError("The file is missing.") from error
    except OSError as error:
        raise ImageError(f"The file can't be read: {error.strerror}.") from error


def _identify(data: bytes) -> ImageFile.ImageFile:
    if not data:
        raise ImageError("The file is empty.")
    try:
        return Image.open(io.BytesIO(data), formats=FORMATS)
    except UnidentifiedImageError as error:
        if data[4:12] in HEIC_BRANDS and "HEIF" not in FORMATS:
            raise ImageError(needs_extra("HEIC", "heic")) from error
        raise ImageError("The file is not an image that vilod reads, or is damaged.") from error


def _without_sound_scan(data: bytes) -> bytes:
    """Decoders refuse a scan only for a cut or a stray marker. Else the tables alone need a try."""
    scan = data.rfind(JPEG_SCAN) + len(JPEG_SCAN)
    end = JPEG_MARKER.search(data, scan)
    if end is None or data[end.start() :] != JPEG_END:
        return data
    return data[: scan + int.from_bytes(data[scan : scan + 2])] + JPEG_END


def _orientation(image: Image.Image, data: bytes) -> int:
    try:
        # The PNG reader would decode every pixel, to see whether EXIF follows them.
        skip = image.format == "PNG" and b"eXIf" not in data
        exif = Image.Image.getexif(image) if skip else image.getexif()
        value = exif.get(ExifTags.Base.Orientation, 1)
    except SyntaxError, ValueError, struct.error:
        return 1  # Viewers show an image with broken EXIF as it is stored.
    return int(value) if value in TURNS else 1
