"""A checksum that a file carries within itself, where its format has room for text."""

import zlib

MARK = "vilod-crc32:"
BLANK = MARK + "0" * 8
REACH = 256
"""The seal lies within so many bytes of the file's start or end."""


def sealed(data: bytes) -> bytes:
    """Fills in the `BLANK` that the data holds."""
    at, view = _digits(data), memoryview(data)
    assert at is not None
    return b"".join((view[:at], _checksum(data, at), view[at + 8 :]))


def is_broken(data: bytes) -> bool:
    """Whether any byte has changed since. Data without a seal can't tell."""
    at = _digits(data)
    return at is not None and data[at : at + 8] != _checksum(data, at)


def _digits(data: bytes) -> int | None:
    mark = MARK.encode()
    at = max(data.find(mark, 0, REACH), data.rfind(mark, -REACH))
    return at + len(mark) if at >= 0 else None


def _checksum(data: bytes, at: int) -> bytes:
    view = memoryview(data)
    return b"%08x" % zlib.crc32(view[at + 8 :], zlib.crc32(view[:at]))
