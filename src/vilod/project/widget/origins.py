"""Sites, as a browser spells them."""

import re

from pydantic import HttpUrl, ValidationError

from vilod.core.errors import VilodError

# What a security policy can name. It leaves no room for a wildcard or a second directive.
HOST = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)*")


def origin_of(address: str) -> str:
    """The origin of any of a site's pages."""
    try:
        url = HttpUrl(address)
    except ValidationError:
        url = None
    if url is None or url.username or not HOST.fullmatch(url.host or ""):
        raise VilodError(
            f"{address!r} is not a site's address. Write it like https://example.org, "
            "one for each site, and without wildcards."
        )
    usual = url.port == {"http": 80, "https": 443}[url.scheme]
    return f"{url.scheme}://{url.host}" + ("" if usual else f":{url.port}")
