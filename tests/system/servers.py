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
SETTING_PREFIXES = ("AWS_", "BAKEOFF_", "DJANGO_", "PYTHONPATH", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")


def free_port():
    """The port is left in TIME_WAIT. A server can take it, but a parallel test is not handed the same one."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        with socket.create_connection(address):
            connection, _ = listener.accept()
            connection.close()
    return address[1]


def wait_for(condition, what, seconds=90, pause=0.05):
    """Returns the condition's first true result."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(psycopg.OperationalError, redis.ConnectionError):
            if result := condition():
                return result
        time.sleep(pause)
    raise TimeoutError(f"Waited {seconds} s for {what}")


def clean_environment(**variables):
    """This process's environment with `variables`, and without anything else that configures a site."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(SETTING_PREFIXES)}
    return inherited | variables


def postgresql_program(name):
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return Path(needs.program(name, also_in=folders))


def create_database(server_url, name):
    """Returns the new database's address."""
    with psycopg.connect(f"{server_url}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server_url}/{name}"


class PostgreSQL:
    def __init__(self, password=""):
        self.folder = Path(tempfile.mkdtemp(prefix="bakeoff-postgresql-"))
        self.port = free_port()
        account = f"bakeoff:{password}" if password else "bakeoff"
        self.url = f"postgres://{account}@127.0.0.1:{self.port}"
        self._popen_options = {"cwd": self.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self._popen_options["user"] = "nobody"
            shutil.chown(self.folder, "nobody")
        command = [postgresql_program("initdb"), "-D", "data", "-U", "bakeoff", "-E", "UTF8", "--no-locale"]
        if password:
            (self.folder / "password").write_text(password)
            command += ["--pwfile=password", "--auth=scram-sha-256"]
        subprocess.run([*command, "--no-sync"], check=True, **self._popen_options)

    def start(self, *options):
        command = [postgresql_program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port)]
        self.process = subprocess.Popen([*command, "-k", "", *options], **self._popen_options)
        wait_for(self._accepts_connections, "PostgreSQL")

    def _accepts_connections(self):
        with psycopg.connect(f"{self.url}/postgres"):
            return True

    def crash(self):
        """It stops at once, with no checkpoint, and recovers from its log when it starts."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait(30)

    def remove(self):
        self.crash()
        shutil.rmtree(self.folder)


@contextmanager
def postgresql():
    """Yields the server's address, without a database name."""
    server = PostgreSQL()
    server.start("-c", "fsync=off")
    try:
        yield server.url
    finally:
        server.remove()


class Redis:
    """Without persistence, so a restart loses every queued message."""

    def __init__(self, folder):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        program = needs.program("redis-server", "valkey-server")
        self.command = [program, "--bind", "127.0.0.1", "--port", str(self.port)]
        self.command += ["--save", "", "--dir", str(folder)]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL)
        wait_for(redis.Redis.from_url(self.url).ping, "Redis")

    def stop(self):
        self.process.kill()
        self.process.wait()


class Inbox:
    """An SMTP server that keeps what it gets, and turns away the addresses in `refused`."""

    def __init__(self):
        self.messages = []
        self.refused = set()
        self.controller = Controller(self, hostname="127.0.0.1", port=free_port())
        self.url = f"smtp://127.0.0.1:{self.controller.port}"

    def __enter__(self):
        self.controller.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.controller.stop()

    def start_again(self):
        self.controller = Controller(self, hostname="127.0.0.1", port=self.controller.port)
        self.controller.start()

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.refused & set(envelope.rcpt_tos):
            return "550 No such mailbox"
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def texts(self, address, subject=""):
        addressed = (mail for mail in self.messages if mail["To"] == address.lower())
        return [mail.get_content() for mail in addressed if subject in mail["Subject"]]

    def wait(self, address, subject):
        """Returns the text of the latest such mail, once there is one."""
        return wait_for(lambda: self.texts(address, subject), f"“{subject}” to {address}")[-1]

    def link(self, address, subject):
        return re.search(r"https?://\S+", self.wait(address, subject))[0]


class Site:
    """`bakeoff-site`, run as a user runs it."""

    def __init__(self, folder, command=SITE, **variables):
        self.folder = folder
        self.command = command
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = clean_environment(BAKEOFF_DATA=str(folder / "data"), **variables)

    def run(self, *arguments):
        command = [self.command, *arguments]
        return subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, text=True, timeout=300
        )

    def ask(self, function, *arguments):
        """Call a function of tests/system/inside.py in a process with the site's settings, and return its result."""
        script = [
            "import json, sys",
            f"sys.path.append({str(needs.ROOT)!r})",
            "from tests.system import inside",
            f"print(json.dumps(inside.{function}(*{arguments!r})))",
        ]
        result = self.run("shell", "--verbosity=0", "--command", "\n".join(script))
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def load(self, manifest):
        result = self.run("load", manifest)
        assert result.returncode == 0, result.stderr

    @property
    def output(self):
        return (self.folder / "serve.log").read_text()

    @property
    def setup_link(self):
        """The link that `serve` prints for creating the first administrator."""
        return re.search(r"http\S+/setup/\S+", self.output)[0]

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def child(self, argument):
        """The process that `serve` started with this argument, or None while it is being restarted."""
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                if argument in child.cmdline():
                    return child
        return None

    @contextmanager
    def serving(self, *options):
        command = [self.command, "serve", "--port", str(self.port), *options]
        with (self.folder / "serve.log").open("w") as log:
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
