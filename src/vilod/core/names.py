"""Class names that look the same are the same."""

import unicodedata

INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
"""What pasted text brings along. The two joiners stay: Persian and emoji are spelled with them."""


def plain_name(name: str) -> str:
    """With one ordinary space for any run of spaces, tabs or line breaks."""
    return " ".join(unicodedata.normalize("NFC", name.translate(INVISIBLE)).split())


def is_text(text: str) -> bool:
    """Free of control characters, bar tabs and line breaks, and of what UTF-8 can't hold."""
    return all(c in "\t\n\r" or unicodedata.category(c) not in ("Cc", "Cs") for c in text)
