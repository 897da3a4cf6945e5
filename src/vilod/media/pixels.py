"""Turning any of Pillow's modes into 8-bit RGB."""

import numpy as np
from PIL import Image

BACKDROP = (128, 128, 128)
"""Behind transparent pixels. Both dark and light drawings show on it."""


def to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        image = _stretched(image)
    if image.has_transparency_data:
        layer = image.convert("RGBA")
        image = Image.new("RGB", image.size, BACKDROP)
        image.paste(layer, mask=layer)
    return image if image.mode == "RGB" else image.convert("RGB")


def _stretched(image: Image.Image) -> Image.Image:
    # Pillow would cut off everything above 255. Dividing by 257 would leave the 10 to 14 bits
    # that most sensors fill nearly black, so the range in use is spread out instead.
    values = np.array(image, dtype=np.float32)
    finite = np.isfinite(values)
    low = values.min(where=finite, initial=np.inf)
    high = values.max(where=finite, initial=-np.inf)
    if not low < high:
        low, high = 0, 65535
    values[~finite] = low
    values -= low
    values *= 255 / (high - low)
    return Image.fromarray(values.round(out=values).clip(0, 255, out=values).astype(np.uint8))
