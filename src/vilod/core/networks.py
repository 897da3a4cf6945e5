"""Telling which requests come from one place."""

import ipaddress
from contextlib import suppress


def network_of(address: str) -> str:
    """An IPv4 address, or the /64 of an IPv6 one, since a subscriber has all of that."""
    with suppress(ValueError):
        six = ipaddress.IPv6Address(address)
        return str(six.ipv4_mapped or ipaddress.IPv6Network((int(six), 64), strict=False))
    return address
