"""A site's web server alone, and requests that are sent by hand."""

import http.client
import resource
import socket
import subprocess
from contextlib import contextmanager, suppress

import httpx
import psutil

from bakeoff_site import roles
from tests import needs
from tests.system.servers import free_port, wait_for
from tests.system.visitor import get

MULTIPART = "multipart/form-data; boundary=b"


class WebServer:
    def __init__(self, site, processes=1, open_files=None, **variables):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = site.folder / f"web-{self.port}.log"
        self.command = roles.command(roles.WEB, "127.0.0.1", self.port, processes)
        self.environment = site.environment | {"PYTHONPATH": str(needs.ROOT), "OPENBLAS_NUM_THREADS": "1"}
        self.environment |= variables
        self.open_files = open_files

    def __enter__(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, env=self.environment, stdout=log, stderr=log, preexec_fn=self._limit_open_files
            )
        wait_for(self._answers, "the web server")
        return self

    def __exit__(self, kind, error, traceback):
        self.process.terminate()
        self.process.wait(30)
        if error:
            error.add_note(f"The web server printed:\n{self.log.read_text()[-4000:]}")

    def _limit_open_files(self):
        if self.open_files:
            resource.setrlimit(resource.RLIMIT_NOFILE, self.open_files)

    def _answers(self):
        with suppress(httpx.TransportError):
            return get(f"{self.url}/health").is_success

    @property
    def worker(self):
        return max(psutil.Process(self.process.pid).children(), key=lambda child: child.memory_info().rss)


def head(method, path, headers, host="127.0.0.1"):
    lines = [f"{method} {path} HTTP/1.1", f"Host: {host}"]
    lines += [f"{name}: {value}" for name, value in headers.items()]
    return "".join(f"{line}\r\n" for line in [*lines, ""]).encode()


@contextmanager
def sending(port, start, tls=None):
    """Yields a connection on which `start` has been sent."""
    connection = socket.create_connection(("127.0.0.1", port), timeout=60)
    if tls:
        connection = tls.wrap_socket(connection, server_hostname="localhost")
    with connection:
        connection.sendall(start)
        yield connection


def answer(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response


def stalls(cookies, host="127.0.0.1"):
    """The starts of requests that are never finished, one of each kind."""
    form = {"Content-Type": MULTIPART, "Content-Length": 100_000}
    chunked = {"Content-Type": MULTIPART, "Transfer-Encoding": "chunked"}
    text = {"Content-Type": "application/x-www-form-urlencoded", "Content-Length": 100}
    cookie = {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items())}
    return [
        head("POST", "/b/spring/team/", form, host) + b"--b\r\n",
        head("POST", "/b/spring/team/", form | cookie, host) + b"--b\r\n",
        head("POST", "/api/v1/bakeoffs/spring/uploads", chunked, host) + b"5\r\n--b\r\n\r\n",
        head("POST", "/accounts/login/", text | cookie, host) + b"login=",
        head("GET", "/b/spring/", text, host),
        head("POST", "/nowhere", form | {"Content-Length": 10**9}, host),
        b"GET / HTTP/1.1\r\nHo",
        b"",
    ]
