"""How random keys and tokens are stored."""

import hashlib


def digest(key: str) -> str:
    """Nobody can guess a random key, so a quick hash is enough.

    One that was pasted, or read from a file, often comes with a space or a line's end.
    """
    return hashlib.sha256(key.strip().encode(errors="surrogatepass")).hexdigest()
