"""Label formats, one a file. A new one is listed in `registry.FORMATS`."""

from vilod.formats.registry import FORMATS

FORMAT_NAMES: tuple[str, ...] = tuple(sorted(FORMATS))
