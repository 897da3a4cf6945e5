"""Unpacking a zip that came from anywhere."""

import re
import shutil
import stat
import struct
import unicodedata
import uuid
import zlib
from pathlib import Path, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from vilod.core.errors import VilodError
from vilod.core.progress import Progress, silent
from vilod.disk.replacing import PARTIAL
from vilod.formats.embedded import restore_images
from vilod.media.scan import JUNK

GB = 10**9
MAX_UNPACKED_BYTES = 1_000 * GB
MAX_MEMBERS = 5_000_000
MAX_RATIO = 200
"""Of the unpacked size to the zip's, from 1 GB on. Photos have 1, and label files about 10."""
MAX_DEPTH = 50

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_PATH_FIELD = 0x7075
_BY_HAND = "Unpack it yourself, and add the folder."


def unpack(zip_path: Path, destination: Path, progress: Progress = silent) -> list[str]:
    """Fills a new or empty folder, wholly or not at all, and returns what the user should know.

    Hidden files and links are left out. Images packed inside label files are unpacked too.
    """
    partial = destination.parent / f".{uuid.uuid4().hex}{PARTIAL}"
    try:
        if destination.exists() and any(destination.iterdir()):
            raise VilodError(f"{destination} is not empty.")
        _check_count(_stated_count(zip_path))
        with ZipFile(zip_path) as archive:
            members, notes = _plan(archive.infolist())
            partial.mkdir(parents=True)
            _check_size(sum(info.file_size for info in members.values()), zip_path, partial)
            for folder in {parts[:-1] for parts in members}:
                partial.joinpath(*folder).mkdir(parents=True, exist_ok=True)
            for done, (parts, info) in enumerate(members.items(), 1):
                # Reading ends at the member's stated size, so the check above holds.
                with archive.open(info) as packed, partial.joinpath(*parts).open("xb") as file:
                    shutil.copyfileobj(packed, file)
                progress("Unpacking", done, len(members))
        notes += restore_images(partial)
        if destination.exists():
            destination.rmdir()
        partial.rename(destination)
    except _Refusal as error:
        raise VilodError(f"Refused {zip_path.name}: {error}") from error
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        message = f"{zip_path.name} is not a zip, or it is damaged or cut short ({error})."
        raise VilodError(message) from error
    except OSError as error:
        raise VilodError(f"Can't unpack {zip_path.name}: {error.strerror}.") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return notes


class _Refusal(Exception):
    pass


def _stated_count(zip_path: Path) -> int:
    """From the Zip64 end record, because listing millions of members takes long."""
    with zip_path.open("rb") as file:
        file.seek(max(0, zip_path.stat().st_size - 98))
        end = file.read()
    return int.from_bytes(end[32:40], "little") if end.startswith(b"PK\6\6") else 0


def _check_count(count: int) -> None:
    if count > MAX_MEMBERS:
        raise _Refusal(f"it holds more than the limit of {MAX_MEMBERS:,} files. {_BY_HAND}")


def _check_size(size: int, zip_path: Path, folder: Path) -> None:
    start = f"it unpacks to {size / GB:,.1f} GB"
    if size > MAX_UNPACKED_BYTES:
        raise _Refusal(f"{start}, and the limit is {MAX_UNPACKED_BYTES // GB:,} GB. {_BY_HAND}")
    if size > max(GB, MAX_RATIO * zip_path.stat().st_size):
        raise _Refusal(f"{start}, more than the limit of {MAX_RATIO} times its own size.")
    if size > (free := shutil.disk_usage(folder).free):
        raise _Refusal(f"{start}, and the disk has {free / GB:,.1f} GB free.")


def _plan(infos: list[ZipInfo]) -> tuple[dict[tuple[str, ...], ZipInfo], list[str]]:
    """The files to write, by path. Of two with one name, the later is the zip's current one."""
    _check_count(len(infos))
    members, links, legacy = {}, 0, 0
    for info in infos:
        name = _unicode_name(info)
        legacy += name is None
        name = unicodedata.normalize("NFC", name or info.filename)
        # Windows PowerShell writes backslashes, and Dropbox an entry for `/`.
        parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
        if ".." in parts or any(":" in p and PureWindowsPath(p).drive for p in parts):
            raise _Refusal(f"“{name}” leads outside its folder.")
        if len(parts) > MAX_DEPTH:
            raise _Refusal(f"its folders are nested deeper than the limit of {MAX_DEPTH}.")
        if not parts or name[-1] in "/\\" or any(p[0] == "." or p in JUNK for p in parts):
            continue
        if stat.S_ISLNK(info.external_attr >> 16):
            links += 1
        elif info.flag_bits & _ENCRYPTED:
            raise _Refusal(f"it needs a password. {_BY_HAND}")
        elif info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise _Refusal(f"it is compressed with a method other than Deflate. {_BY_HAND}")
        else:
            members[parts] = info
    notes = [f"Links in the zip that were left out: {links:,}."] if links else []
    if legacy:
        notes.append(
            f"Names in the zip that are not UTF-8, read as code page 437: {legacy:,}. "
            "If they look wrong, unpack it on the kind of system that made it, and add the folder."
        )
    return members, notes


def _unicode_name(info: ZipInfo) -> str | None:
    """None for a name in some system's own code page. A zip doesn't say which."""
    if info.flag_bits & _UTF8_NAME or info.filename.isascii():
        return info.filename
    extra, start = info.extra, 0
    try:
        while start + 4 <= len(extra):
            kind, size = struct.unpack_from("<HH", extra, start)
            if kind == _UNICODE_PATH_FIELD:  # The same name again, in UTF-8.
                return extra[start + 9 : start + 4 + size].decode()
            start += 4 + size
        # macOS and Linux write UTF-8 without setting the flag.
        return info.filename.encode("cp437").decode()
    except UnicodeError:
        return None
