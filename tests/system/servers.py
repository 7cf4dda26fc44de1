"""Real servers for one test run: in temporary folders, on free loopback ports, and stopped by their ids."""

import email
import email.policy
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import redis
from aiosmtpd.controller import Controller

from tests import needs

SITE = Path(sys.executable).with_name("bakeoff-site")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=90, pause=0.05):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(psycopg.OperationalError, redis.ConnectionError):
            if result := condition():
                return result
        time.sleep(pause)
    raise TimeoutError(f"Waited {seconds} s for {what}")


def clean_environment(**variables):
    foreign = ("AWS_", "BAKEOFF_", "DJANGO_", "PYTHONPATH", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")
    return {name: value for name, value in os.environ.items() if not name.startswith(foreign)} | variables


def postgresql_program(name):
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return Path(needs.program(name, also_in=folders))


class PostgreSQL:
    def __init__(self, password=""):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="bakeoff-postgresql-")), free_port()
        self.url = f"postgres://bakeoff{password and ':' + password}@127.0.0.1:{self.port}"
        self.how = {"cwd": self.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self.how["user"] = "nobody"
            shutil.chown(self.folder, "nobody")
        command = [postgresql_program("initdb"), "-D", "data", "-U", "bakeoff", "-E", "UTF8", "--no-locale"]
        if password:
            (self.folder / "password").write_text(password)
            command += ["--pwfile=password", "--auth=scram-sha-256"]
        subprocess.run([*command, "--no-sync"], check=True, **self.how)

    def start(self, *options):
        place = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.process = subprocess.Popen([postgresql_program("postgres"), *place, *options], **self.how)
        wait_for(lambda: psycopg.connect(f"{self.url}/postgres").close() is None, "PostgreSQL")

    def crash(self):
        """It stops at once, with no checkpoint, and recovers from its log when it starts."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait(30)

    def create(self, name):
        with psycopg.connect(f"{self.url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.url}/{name}"

    def remove(self):
        self.crash()
        shutil.rmtree(self.folder)


@contextmanager
def postgresql():
    """Yields the server's address, without a database name."""
    server = PostgreSQL()
    server.start("-F")
    try:
        yield server.url
    finally:
        server.remove()


class Redis:
    """Without persistence, so a restart loses every queued message."""

    def __init__(self, folder):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.command = [
            needs.program("redis-server", "valkey-server"),
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
        ]
        self.command += ["--save", "", "--dir", str(folder)]

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL)
        wait_for(redis.Redis.from_url(self.url).ping, "Redis")

    def stop(self):
        self.process.kill()
        self.process.wait()


class Inbox:
    """An SMTP server that keeps what it gets, and turns away the addresses in `refused`."""

    def __init__(self):
        self.messages, self.refused = [], set()
        self.controller = Controller(self, hostname="127.0.0.1", port=free_port())
        self.url = f"smtp://127.0.0.1:{self.controller.port}"

    def start_again(self):
        self.controller = Controller(self, hostname="127.0.0.1", port=self.controller.port)
        self.controller.start()

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.refused & set(envelope.rcpt_tos):
            return "550 No such mailbox"
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def texts(self, address, subject=""):
        own = (mail for mail in self.messages if mail["To"] == address.lower() and subject in mail["Subject"])
        return [mail.get_content() for mail in own]

    def wait(self, address, subject):
        return wait_for(lambda: self.texts(address, subject), f"“{subject}” to {address}")[-1]

    def link(self, address, subject):
        return re.search(r"https?://\S+", self.wait(address, subject))[0]


class Site:
    """`bakeoff-site`, run as a user runs it."""

    def __init__(self, folder, command=SITE, **variables):
        self.folder, self.command, self.port = folder, command, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = clean_environment(BAKEOFF_DATA=str(folder / "data"), **variables)

    def run(self, *arguments):
        return subprocess.run(
            [self.command, *arguments],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=300,
        )

    def ask(self, function, *arguments):
        """Call a function of tests/system/inside.py in a process of the site's own, and return its result."""
        call = f"import sys; sys.path.append({str(needs.ROOT)!r}); from tests.system import inside; "
        result = self.run(
            "shell", "--verbosity=0", "--command", f"{call}inside.answer{(function, *arguments)!r}"
        )
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def load(self, manifest):
        result = self.run("load", manifest)
        assert result.returncode == 0, result.stderr

    @property
    def output(self):
        return (self.folder / "serve.log").read_text()

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    @contextmanager
    def serving(self, *options):
        with (self.folder / "serve.log").open("w") as log:
            command = [self.command, "serve", "--port", str(self.port), *options]
            self.process = subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )
        try:
            wait_for(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, "the site")
            assert self.process.poll() is None
            yield self
        except BaseException as error:
            error.add_note(f"The site printed:\n{self.output[-8000:]}")
            raise
        finally:
            self.process.terminate()
            self.process.wait(30)
