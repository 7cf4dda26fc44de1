"""Talking to a site's API."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

import click
import httpx
import socksio
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

from scoring import Refusal
from scoring.cli import proxies

Outcome = TypeVar("Outcome")

LOOPBACK = ("localhost", "127.0.0.1", "::1")
WAITS = (1, 2, 5, 10)  # Seconds before each further try.


class TryAgain(Exception):
    def __init__(self, cause: str, seconds: int = 0) -> None:
        super().__init__(cause)
        self.seconds = seconds


class DamagedOnSite(Refusal):
    """The site has lost a file. Asking again is of no use until it is repaired."""


def config_folder() -> Path:
    folder = Path(click.get_app_dir("bakeoff"))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@dataclass(frozen=True)
class Login:
    url: str
    token: str

    @classmethod
    def load(cls) -> "Login":
        """A token is only ever sent to the site that it came with."""
        url = os.environ.get("BAKEOFF_SITE")
        token = os.environ.get("BAKEOFF_TOKEN")
        if url and token:
            return cls(url, token)
        try:
            return cls(**json.loads((config_folder() / "login.json").read_text()))
        except (OSError, ValueError, TypeError):
            raise Refusal("Run `bakeoff login URL` first, or set BAKEOFF_SITE and BAKEOFF_TOKEN.") from None

    def save(self) -> None:
        path = config_folder() / "login.json"
        path.touch(mode=0o600)
        path.write_text(json.dumps(asdict(self)))


class Site:
    def __init__(self, login: Login) -> None:
        try:
            url = httpx.URL(login.url if "://" in login.url else f"https://{login.url}")
        except httpx.InvalidURL:
            raise Refusal(f"{login.url} is not a web address.") from None
        if url.scheme != "https" and (url.scheme != "http" or url.host not in LOOPBACK):
            raise Refusal("The address must start with https://, or your token would travel unencrypted.")
        if not (login.token.isascii() and login.token.isprintable() and login.token.strip()):
            raise Refusal("That is not a token. Copy one from your account's page on the site.")
        self.url = f"{url.scheme}://{url.netloc.decode()}"  # People paste the address of any page.
        self._proxy = None if url.host in LOOPBACK else proxies.find(url)
        if self._proxy:
            proxies.require_answer(self._proxy)
        self._client = httpx.Client(
            base_url=f"{self.url}/api/v1/",
            headers={"Authorization": f"Bearer {login.token.strip()}"},
            timeout=120,
            transport=_transport(url, self._proxy),
        )

    def call(self, method: str, path: str, **options: Any) -> Any:
        return self._with_retries(lambda: _checked(self._client.request(method, path, **options)).json())

    def items(self, path: str) -> list[Any]:
        items: list[Any] = []
        while True:
            page = self.call("GET", path, params={"offset": len(items), "limit": 1000})
            items += page["items"]
            if len(items) >= page["count"] or not page["items"]:
                return items

    def upload(
        self, path: str, file: Path, fields: dict[str, Any], attached: dict[str, Path] | None = None
    ) -> tuple[Any, bool]:
        """The run, and whether it is new. The site makes one run of an upload, however often it is repeated."""

        others = {
            name: (sendable(other.name), other.read_bytes()) for name, other in (attached or {}).items()
        }

        def send() -> tuple[Any, bool]:
            with _progress() as progress, progress.open(file, "rb", description=file.name) as stream:
                response = _checked(
                    self._client.post(
                        path, data=fields, files={"file": (sendable(file.name), stream)} | others
                    )
                )
            return response.json(), response.status_code == 201

        return self._with_retries(send)

    def download(self, path: str, listing: dict[str, Any], target: Path) -> bool:
        """False if the file was there already. It appears whole and with the right checksum, or not at all."""
        if target.is_file() and hashlib.sha256(target.read_bytes()).hexdigest() == listing["sha256"]:
            return False

        def fetch() -> bytes:
            data = bytearray()
            with self._client.stream("GET", path) as response, _progress() as progress:
                bar = progress.add_task(listing["name"], total=listing["size"])
                for chunk in _checked(response).iter_bytes():
                    data += chunk
                    progress.advance(bar, len(chunk))
            if hashlib.sha256(data).hexdigest() != listing["sha256"]:
                raise TryAgain(f"{listing['name']} came with the wrong checksum")
            return bytes(data)

        data = self._with_retries(fetch)
        draft = target.with_name(f".{target.name}.part")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        draft.replace(target)
        return True

    def _with_retries(self, attempt: Callable[[], Outcome]) -> Outcome:
        waits = iter(WAITS)
        while True:
            try:
                return attempt()
            except json.JSONDecodeError:
                raise Refusal(f"{self.url} does not answer as a Bakeoff site does.") from None
            except (httpx.TransportError, socksio.ProtocolError, TryAgain) as error:
                cause = str(error).rstrip(".") or type(error).__name__
                if self._proxy:
                    cause += f", through {self._proxy}"
                wait = next(waits, None)
                if wait is None:
                    raise Refusal(
                        f"{self.url} failed: {cause}. It is safe to run this command again."
                    ) from None
                if isinstance(error, TryAgain):
                    wait = max(wait, error.seconds)
                click.echo(f"No answer ({cause}). Trying again in {wait} s.", err=True)
                time.sleep(wait)


def _transport(site: httpx.URL, proxy: proxies.Proxy | None) -> httpx.HTTPTransport:
    try:
        return httpx.HTTPTransport(
            proxy=httpx.Proxy(proxy.url) if proxy else None, trust_env=site.scheme == "https"
        )
    except OSError as error:
        raise Refusal(f"The certificates that SSL_CERT_FILE names cannot be read: {error}.") from None


def sendable(name: str) -> str:
    """A file's name that came from a machine with another encoding may not be text here."""
    return name.encode(errors="replace").decode()


def _checked(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    code, message = _fault(response)
    if code == "damaged":
        raise DamagedOnSite(message)
    if response.status_code == 429 or response.is_server_error:
        retry_after = response.headers.get("Retry-After", "")
        seconds = min(int(retry_after), 60) if retry_after.isdecimal() else 0
        raise TryAgain(f"{response.status_code} {response.reason_phrase}", seconds)
    raise Refusal(message or f"{response.url} answered {response.status_code} {response.reason_phrase}.")


def _fault(response: httpx.Response) -> tuple[str, str]:
    """The site's code and message. Both are empty if something else answered, such as a proxy."""
    try:
        fault = json.loads(response.read())["error"]
        return fault["code"], fault["message"]
    except (ValueError, KeyError, TypeError):
        return "", ""


@contextmanager
def _progress() -> Iterator[Progress]:
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        yield progress
