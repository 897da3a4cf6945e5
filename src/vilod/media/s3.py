"""The three requests that vilod sends to S3-compatible storage. All of them only read."""

import errno
import hashlib
import os
import stat
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

from vilod.core.bucket_path import BucketPath
from vilod.core.errors import BucketError, DeniedError, VilodError, needs_extra

AT_ONCE = 16
"""Requests in flight for one task."""
BODY_ATTEMPTS = 3
CONFIG = {
    "connect_timeout": 5,
    "read_timeout": 15,
    "retries": {"mode": "standard"},
    "max_pool_connections": 4 * AT_ONCE,
}

UNREACHABLE = "The storage can't be reached"
_SET_CREDENTIALS = "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."
_REFUSED = f"The storage refuses the credentials. {_SET_CREDENTIALS}"
_EXPIRED = "The credentials have expired. Renew them, and try again."
_REGION = "The bucket is in another region. Check AWS_DEFAULT_REGION."
_CREDENTIALS = {
    "NoCredentialsError": f"No credentials were found. {_SET_CREDENTIALS}",
    "PartialCredentialsError": f"The credentials are incomplete. {_SET_CREDENTIALS}",
    "ProfileNotFound": "The profile that AWS_PROFILE names does not exist.",
    "ConfigParseError": "The AWS configuration or credentials file can't be parsed.",
    "InvalidAccessKeyId": _REFUSED,
    "SignatureDoesNotMatch": _REFUSED,
    "InvalidToken": _REFUSED,
    "ExpiredToken": _EXPIRED,
    "TokenRetrievalError": _EXPIRED,
    "UnauthorizedSSOTokenError": _EXPIRED,
}
_CAUSES = _CREDENTIALS | {
    "NoSuchBucket": "There is no such bucket. Check its name, and AWS_ENDPOINT_URL.",
    "AuthorizationHeaderMalformed": _REGION,
    "PermanentRedirect": _REGION,
    "RequestTimeTooSkewed": "This machine's clock is too far from the storage's.",
    "SSLError": "The storage's certificate is not trusted. AWS_CA_BUNDLE names one to trust.",
}
_connecting = threading.Lock()


class Status(NamedTuple):
    """What `stat` tells of a file."""

    st_mode: int
    st_size: int
    st_mtime_ns: int
    """Made from the ETag: a time of whole seconds would miss a quick change."""


FOLDER = Status(stat.S_IFDIR, 0, 0)


def head(path: BucketPath) -> Status:
    """Only a listing can confirm that it is missing: a proxy in trouble answers the same."""
    with _asking(path, absent="404") as storage:
        found = storage.call_s3("head_object", Bucket=path.bucket, Key=path.key)
    return _status(found["ContentLength"], found.get("ETag"))


def listed(
    folder: BucketPath, *, deep: bool = False, page: int = 1000
) -> Iterator[tuple[str, Status]]:
    """What lies in a folder, or at any depth below it, as it arrives. Folders end in a slash."""
    prefix = folder.prefix
    wanted = {"Prefix": prefix, "MaxKeys": page} | ({} if deep else {"Delimiter": "/"})
    while True:
        with _asking(folder) as storage:
            found = storage.call_s3("list_objects_v2", Bucket=folder.bucket, **wanted)
        if "IsTruncated" not in found:  # Any other web page would pass for an empty listing.
            raise BucketError(_unreachable(folder, "no listing came"))
        for inner in found.get("CommonPrefixes", ()):
            yield inner["Prefix"].removeprefix(prefix), FOLDER
        for item in found.get("Contents", ()):
            yield item["Key"].removeprefix(prefix), _status(item["Size"], item.get("ETag"))
        if not found["IsTruncated"]:
            return
        wanted["ContinuationToken"] = found["NextContinuationToken"]


def get(path: BucketPath, span: range | None = None, admit: Callable[[int], object] = int) -> bytes:
    """An object, or these bytes of it. `admit` is told the length first, and may raise."""
    wanted = {} if span is None else {"Range": f"bytes={span.start}-{span.stop - 1}"}
    attempts = BODY_ATTEMPTS
    with _asking(path) as storage:
        from fsspec.asyn import sync

        while True:
            # Not `cat_file`, which cuts a key at “?versionId=”, and asks for the size first.
            found = storage.call_s3("get_object", Bucket=path.bucket, Key=path.key, **wanted)
            try:
                if "ETag" not in found:
                    raise BucketError(_unreachable(path, "no object came"))
                admit(found["ContentLength"])
                return bytes(sync(storage.loop, found["Body"].read))
            except Exception as error:  # botocore tries again only until the headers have come.
                if isinstance(error, VilodError) or not (attempts := attempts - 1):
                    raise
            finally:
                storage.loop.call_soon_threadsafe(found["Body"].close)


def missing(path: BucketPath) -> FileNotFoundError:
    return FileNotFoundError(errno.ENOENT, "No such object", str(path))


def _status(size: int, tag: str | None) -> Status:
    digest = hashlib.sha256((tag or "").strip('"').encode()).digest()
    return Status(stat.S_IFREG, size, int.from_bytes(digest[:7]))


@contextmanager
def _asking(path: BucketPath, absent: str = "NoSuchKey") -> Generator[Any]:
    """An OSError is about the one object. Anything else says nothing of it: a BucketError."""
    if not path.bucket:
        raise missing(path)
    settings = [item for item in os.environ.items() if item[0].startswith("AWS_")]
    try:
        with _connecting:
            storage = _storage(os.getpid(), *settings)
        yield storage
    except VilodError:
        raise
    except Exception as error:  # Those of botocore and aiohttp share no base class.
        # Their messages may hold the endpoint or a credential, so only their codes are passed on.
        raise _explained(path, error, absent) from None


def _explained(path: BucketPath, error: Exception, absent: str) -> Exception:
    answer = getattr(error.__cause__, "response", None)
    code = answer["Error"].get("Code") if isinstance(answer, dict) else type(error).__name__
    if code in ("NoSuchKey", absent):
        return missing(path)
    if code == "InvalidObjectState":
        return OSError(errno.EIO, "It is archived, and must be restored first", str(path))
    denied = code in ("AccessDenied", "403", "400")
    if denied or code in _CREDENTIALS:
        _storage.cache_clear()  # So that a corrected credentials file is read.
    if denied:
        return DeniedError(f"{path}: Access is denied. The credentials must allow reading it.")
    if code in _CAUSES:
        return BucketError(f"s3://{path.bucket}: {_CAUSES[code]}")
    return BucketError(_unreachable(path, code))


def _unreachable(path: BucketPath, code: str) -> str:
    advice = "Try again later, or check AWS_ENDPOINT_URL."
    return f"s3://{path.bucket}: {UNREACHABLE} ({code}). {advice}"


@lru_cache(maxsize=1)
def _storage(*settings: object) -> Any:
    """One connection pool, until the process forks or its variables change."""
    try:
        from s3fs import S3FileSystem
    except ImportError as error:
        raise BucketError(needs_extra("A bucket", "s3")) from error
    storage = S3FileSystem(config_kwargs=CONFIG, skip_instance_cache=True)
    storage.retries = 1  # They would multiply botocore's own.
    return storage
