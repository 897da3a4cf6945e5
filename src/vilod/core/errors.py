"""Errors whose message is meant for the user."""

import errno


class VilodError(Exception):
    """Something the user can put right. The message names the cause."""


class NotFoundError(VilodError):
    """The image, class or model asked for is not in the project."""


class ConflictError(VilodError):
    """An edit was based on an older state than the stored one."""


class ImageError(VilodError):
    """One image can't be read. Work on the other images goes on."""


class BucketError(VilodError):
    """Object storage can't be used at present. That says nothing about any image in it."""


class DeniedError(BucketError):
    """The credentials don't allow reading one object or prefix."""


class ForbiddenError(VilodError):
    """The person may not do this."""


class SignInError(VilodError):
    """A name, password, login or token is wrong, or has expired."""


class ThrottledError(VilodError):
    """There were too many attempts."""

    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds


def cause_of(error: Exception) -> str:
    """The first line of a library's error, to end a message with."""
    return str(error).strip().partition("\n")[0].rstrip(".")


def message_of(error: VilodError | OSError) -> str:
    """What to tell the user. A full disk gets advice, in place of its error's number."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        what = error.filename or "to the disk"
        return f"Can't write {what}: {error.strerror}. Free some space, then try again."
    return str(error)


def needs_extra(what: str, extra: str) -> str:
    """vilod is not on PyPI, so an extra is installed from the clone."""
    return f"{what} needs an extra. In vilod's folder, run: pip install '.[{extra}]'"
