"""The address by which people reach the server."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from vilod.core.errors import VilodError

LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_HOST = re.compile(r"([a-z0-9._-]+|\[[0-9a-f:.]+\])(?::(\d{1,5}))?")


@dataclass(frozen=True)
class Site:
    public: str | None = None
    """An origin, as a browser spells it. None for a server that only this machine reaches."""

    @classmethod
    def at(cls, url: str | None) -> Site:
        if not url:
            return cls()
        wrong = VilodError(
            f"{url} can't be the public URL. It is a scheme and a host, without a path, "
            "such as https://labels.example.org."
        )
        try:
            parts = urlsplit(url.strip())
            host = _HOST.fullmatch(parts.netloc.encode("idna").decode().lower())
        except ValueError as error:
            raise wrong from error
        usual = {"http": "80", "https": "443"}.get(parts.scheme)
        if not (host and usual) or parts.path.strip("/") or parts.query or parts.fragment:
            raise wrong
        if parts.scheme == "http" and host[1] not in LOOPBACK:
            raise VilodError(
                "The public URL must start with https://, or passwords would cross the network in "
                "the clear. Put a TLS proxy in front, or use --certificate."
            )
        return cls(f"{parts.scheme}://{host[1] if host[2] == usual else host[0]}")

    @property
    def secure(self) -> bool:
        return (self.public or "").startswith("https:")

    @property
    def names(self) -> str:
        return self.public or "127.0.0.1 and localhost"

    def answers_to(self, host: str) -> bool:
        """By name alone: proxies pass on the port, drop it, or name the server's own."""
        name = _name(host)
        return name in LOOPBACK or bool(self.public and name == _name(urlsplit(self.public).netloc))

    def is_own(self, origin: str, host: str) -> bool:
        return origin == self.public or (_name(host) in LOOPBACK and origin == f"http://{host}")

    def origin(self, host: str) -> str:
        """For links. A request's own Host counts only where it can be nothing but loopback."""
        return self.public or f"http://{host}"

    def cookie_name(self, kind: str, host: str) -> str:
        """Browsers share cookies between ports, so each server's has its own name."""
        port = urlsplit(self.origin(host)).netloc.rpartition("]")[2].partition(":")[2]
        # With this prefix, a browser takes the cookie from no other host of the domain.
        return f"{'__Host-' if self.secure else ''}{kind}-{port or 'default'}"


def _name(host: str) -> str | None:
    found = _HOST.fullmatch(host.lower())
    return found[1] if found else None
