"""Reading the site's address, and those of the proxies in front of it."""

from contextlib import suppress
from ipaddress import ip_network
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from bakeoff_site import variables

USUAL_PORTS = {"https": 443, "http": 80}


def from_environment() -> str:
    """BAKEOFF_URL as a browser would write it in an Origin header, however the operator wrote it."""
    given = urlsplit(variables.address("BAKEOFF_URL", USUAL_PORTS) or "http://127.0.0.1:8000")
    host = ""
    with suppress(UnicodeError):
        host, _ = split_domain_port(bracketed(given.hostname or "").encode("idna").decode())
    if not host or given.path.strip("/") or given.query or "@" in given.netloc:
        raise ImproperlyConfigured(
            "BAKEOFF_URL must be a host with no path and no spaces, such as https://bakeoff.example.org"
        )
    port = "" if given.port in (None, USUAL_PORTS[given.scheme]) else f":{given.port}"
    return f"{given.scheme}://{host}{port}"


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def front_proxies() -> list[str]:
    """Caddy reads them too, and would only fail to start."""
    addresses = variables.text("BAKEOFF_FRONT_PROXY").split()
    for address in addresses:
        try:
            ip_network(address, strict=False)
        except ValueError:
            raise ImproperlyConfigured(
                f"BAKEOFF_FRONT_PROXY must be IP addresses or ranges with spaces between, and holds “{address}”."
            ) from None
    return addresses
