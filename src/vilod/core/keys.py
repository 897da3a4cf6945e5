"""How random keys and tokens are stored."""

import hashlib


def digest(key: str) -> str:
    """Nobody can guess a random key, so a quick hash is enough."""
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()
