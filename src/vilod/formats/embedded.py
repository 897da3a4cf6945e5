"""Images that exist only inside LabelMe's files."""

import base64
import re
from contextlib import suppress
from pathlib import Path

from vilod.formats.documents import mapping, parse_json
from vilod.formats.source import folded
from vilod.formats.text import MAX_LISTING_BYTES, LabelError, read_bytes
from vilod.media.scan import find_files, is_image

EMBEDDED = (
    "Its image exists only inside this file, and nothing is written to your folder. "
    "Zip the folder and add the zip, or drop it on the page: the project then keeps the image."
)


def embedded_image(file: Path) -> bytes | None:
    """None also for a broken file, which its reader reports."""
    with suppress(LabelError, ValueError):
        data = read_bytes(file, MAX_LISTING_BYTES)
        if re.search(rb'"imageData"\s*:\s*"', data):
            text = mapping(parse_json(data)).get("imageData")
            return base64.b64decode(text) if isinstance(text, str) else None
    return None


def restore_images(folder: Path) -> list[str]:
    """Writes each such image beside its file, and says so. Not for a user's own folder."""
    files = find_files(folder)
    present = {folded(file.stem) for file in files if is_image(file)}
    count = 0
    for file in files:
        lonely = file.suffix.lower() == ".json" and folded(file.stem) not in present
        if lonely and (image := embedded_image(file)):
            # Named after the file, as `imagePath` could lead anywhere.
            file.with_suffix(".png" if image.startswith(b"\x89PNG") else ".jpg").write_bytes(image)
            count += 1
    return [f"Images that were taken out of LabelMe files: {count:,}."] if count else []
