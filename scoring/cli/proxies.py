"""The proxy that the environment or the system names for a site."""

import os
import socket
from dataclasses import dataclass
from urllib.request import getproxies, proxy_bypass

import httpx

from scoring import Refusal

# Desktops write socks:// for version 5. Under each spelling, httpx leaves it to the proxy to look up the site.
SCHEMES = {"http": "http", "https": "https", "socks": "socks5", "socks5": "socks5", "socks5h": "socks5"}
USUAL_PORTS = {"http": 80, "https": 443, "socks5": 1080}
SOCKS_GREETING = b"\x05\x02\x00\x02"  # Version 5, and two ways to sign in: none, or by a password.
SECONDS_TO_ANSWER = 10


@dataclass(frozen=True)
class Proxy:
    url: httpx.URL
    setting: str  # Where it is set.

    def __str__(self) -> str:
        """Without the password."""
        return f"the proxy {self.url.scheme}://{self.url.netloc.decode()} from {self.setting}"


def find(site: httpx.URL) -> Proxy | None:
    """Only the setting that applies to this site is read, so that a fault in another does no harm."""
    addresses = getproxies()
    kind = next((kind for kind in (site.scheme, "all") if addresses.get(kind, "").strip()), None)
    if kind is None or proxy_bypass(site.netloc.decode()):
        return None
    variables = (name for name in (f"{kind}_proxy", f"{kind}_proxy".upper()) if os.environ.get(name))
    setting = next(variables, "the system's settings")
    return Proxy(_parsed(addresses[kind].strip(), setting), setting)


def require_answer(proxy: Proxy) -> None:
    """httpx would wait for ever on a port that is named as SOCKS and speaks something else."""
    address = (proxy.url.host, proxy.url.port or USUAL_PORTS[proxy.url.scheme])
    try:
        with socket.create_connection(address, SECONDS_TO_ANSWER) as connection:
            if proxy.url.scheme == "socks5" and not _speaks_socks(connection):
                raise Refusal(
                    f"There is no SOCKS 5 server at {proxy}. If it is an HTTP proxy, write http://."
                )
    except (OSError, UnicodeError) as error:
        raise Refusal(f"Cannot reach {proxy}: {error}. Start it, or change that setting.") from None


def _parsed(address: str, setting: str) -> httpx.URL:
    """No refusal repeats the address, which may hold a password."""
    advice = "Set HTTPS_PROXY to an address such as http://HOST:PORT or socks5://HOST:PORT."
    try:
        url = httpx.URL(address if "://" in address else f"http://{address}")
        is_address = bool(url.host) and (url.port is None or 0 < url.port < 2**16)
    except (httpx.InvalidURL, UnicodeError):
        is_address = False
    if not is_address:
        raise Refusal(f"The proxy from {setting} is not an address. {advice}")
    if url.scheme not in SCHEMES:
        raise Refusal(f"The proxy from {setting} is of the kind {url.scheme}, which cannot be used. {advice}")
    return url.copy_with(scheme=SCHEMES[url.scheme])


def _speaks_socks(connection: socket.socket) -> bool:
    try:
        connection.sendall(SOCKS_GREETING)
        return connection.recv(2).startswith(b"\x05")
    except OSError:
        return False
