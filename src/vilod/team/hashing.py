"""Passwords and random secrets, and the hashes that are stored in their place."""

import secrets
import threading
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from vilod.core.errors import VilodError

MIN_PASSWORD, MAX_PASSWORD = 10, 200
MIN_DISTINCT = 5

_argon2 = PasswordHasher()
_turns = threading.Semaphore(2)  # Each hash takes 64 MB.


def hash_password(password: str) -> str:
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise VilodError(f"A password needs {MIN_PASSWORD} to {MAX_PASSWORD} characters.")
    if len(set(password)) < MIN_DISTINCT:
        raise VilodError(f"A password needs at least {MIN_DISTINCT} different characters.")
    with _turns:
        return _argon2.hash(_bytes(password))


def is_password(password: str, stored: str | None) -> bool:
    """Takes as long without a stored hash, so that the time doesn't tell which names exist."""
    against = stored or _decoy()
    with _turns:
        try:
            return _argon2.verify(against, _bytes(password))
        except VerificationError:
            return False


def new_secret() -> str:
    return secrets.token_urlsafe(32)


@cache
def _decoy() -> str:
    return hash_password(new_secret())


def _bytes(text: str) -> bytes:
    # Keyboards differ in how they spell an accent.
    return unicodedata.normalize("NFKC", text).encode(errors="surrogatepass")
