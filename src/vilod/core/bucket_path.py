"""The address of an object in a bucket, as a path that label readers can walk like any other."""

import os
import re
from pathlib import Path
from typing import Self
from urllib.parse import quote, unquote

from vilod.core.errors import VilodError

SCHEME = "s3:"
MARK = "\ud800"
"""Stands before the parts of a key that a path would drop or follow. No key can hold it."""
MAX_KEY_BYTES = 1024
ONLY_LOCAL = "This takes a path on this machine. Buckets are for images, and are never written to."

_URL = re.compile(r"[\w+.:-]{2,}://|s3:/", re.IGNORECASE)
# `Path("s3://a")` has lost a slash.
_S3 = re.compile(r"s3://?([^/]*)/?(.*?)/?", re.IGNORECASE | re.DOTALL)
_NAME = re.compile(r"[a-z0-9][\w.-]{1,254}", re.IGNORECASE | re.ASCII)
_SECRET = re.compile(
    r"[?&;](x-amz-[\w-]+|key|[\w-]*(secret|token|password|signature|credential|access.?key)\w*)=",
    re.IGNORECASE,
)


def is_url(text: str) -> bool:
    return bool(_URL.match(text))


def as_part(name: str) -> str:
    return MARK + name if name in ("", ".", "..") else name


def as_text(parts: str) -> str:
    return parts.replace(MARK, "")


class BucketPath(Path):
    """Its parts are `s3:`, the bucket, and those of the key."""

    __slots__ = ()

    @classmethod
    def of(cls, bucket: str, key: str) -> Self:
        return cls(SCHEME, bucket, *map(as_part, key.split("/") if key else ()))

    @classmethod
    def typed(cls, text: str) -> Self:
        """As the AWS command line takes it: nothing is decoded. No refusal repeats the text."""
        if not (match := _S3.fullmatch(text)):
            raise VilodError("The only kind of URL that vilod reads is s3://bucket/prefix.")
        bucket, key = match.groups()
        if re.search("[:@]", bucket) or _SECRET.search(text):
            raise VilodError(
                "A URL may hold no credentials, port or options. Write s3://bucket/prefix, and set "
                "AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL, or AWS_PROFILE."
            )
        if not _NAME.fullmatch(bucket):
            raise VilodError("That is no bucket's name. Write s3://bucket/prefix.")
        if re.search("[\0\ud800-\udfff]", key) or len(key.encode()) > MAX_KEY_BYTES:
            raise VilodError(f"A key is UTF-8 text of at most {MAX_KEY_BYTES:,} bytes.")
        return cls.of(bucket, key)

    @classmethod
    def stored(cls, uri: str) -> Self:
        """The inverse of `as_uri`."""
        bucket, _, key = uri.removeprefix(f"{SCHEME}//").partition("/")
        return cls.of(bucket, unquote(key))

    @property
    def bucket(self) -> str:
        """Empty for a path that leads above all buckets."""
        parts = self.parts
        return parts[1] if len(parts) > 1 and parts[0] == SCHEME else ""

    @property
    def key(self) -> str:
        return as_text("/".join(self.parts[2:]))

    @property
    def prefix(self) -> str:
        """What the keys below it start with."""
        return f"{self.key}/" if len(self.parts) > 2 else ""

    def has_dots(self) -> bool:
        return as_part("..") in self.parts or ".." in self.parts

    def as_uri(self) -> str:
        return f"{SCHEME}//{self.bucket}/{quote(self.key)}"

    def __str__(self) -> str:
        if self.bucket:
            return as_text(f"{SCHEME}//" + "/".join(self.parts[1:]))
        return as_text(super().__str__())

    def __fspath__(self) -> str:
        # Or the system would take it for a folder `s3:` in the working one.
        raise VilodError(f"{self}: {ONLY_LOCAL}")

    def absolute(self) -> Self:
        return self

    def resolve(self, strict: bool = False) -> Self:
        return self

    def expanduser(self) -> Self:
        return self

    def is_symlink(self) -> bool:
        return False

    def normalised(self) -> Self:
        """Follows the `..` of a name that was joined to it. Those of a key are text."""
        return type(self)(os.path.normpath("/".join(self.parts)))
