"""The services of docker/compose.yaml as plain processes, with their own commands, variables and health checks.

Only what Docker itself provides is replaced: host names and ports become loopback ports, and volumes folders.
"""

import json
import os
import re
import secrets
import shlex
import shutil
import signal
import ssl
import subprocess
import sys
from contextlib import suppress

from tests import needs
from tests.system import servers
from tests.system.servers import clean_environment, free_port, wait_for

DOCKER = needs.ROOT / "docker"


def instructions():
    lines = (DOCKER / "Dockerfile").read_text().replace("\\\n", " ").splitlines()
    return [line.split(maxsplit=1) for line in lines if line and not line.startswith("#")]


def build_image(root):
    """Follow the Dockerfile's COPY and pip lines. Returns the variables that a container would get from it."""
    subprocess.run([sys.executable, "-m", "venv", root], check=True)
    variables = {"PATH": os.pathsep.join([str(root / "bin"), os.environ["PATH"]])}
    admitted = re.findall(r"^!(.+)", (DOCKER / "Dockerfile.dockerignore").read_text(), re.MULTILINE)
    (root / "source").mkdir()
    for instruction, arguments in instructions():
        arguments = re.sub(r"(?<![\w/])/source", f"{root}/source", arguments)
        if instruction == "COPY":
            *sources, target = arguments.split()
            for source in sources:
                assert source in admitted
                (shutil.copytree if (needs.ROOT / source).is_dir() else shutil.copy)(
                    needs.ROOT / source, target
                )
        elif instruction == "RUN" and arguments.startswith("pip "):
            subprocess.run(
                arguments, shell=True, check=True, env=clean_environment(**variables), capture_output=True
            )
        elif instruction == "ENV":
            variables |= dict(pair.split("=") for pair in shlex.split(arguments))
    return variables


def configuration(folder, variables):
    """What Compose makes of its file and an operator's .env. It needs no engine for that."""
    shutil.copytree(DOCKER, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".env"))
    settings = "".join(f"{name}={value}\n" for name, value in variables.items())
    (folder / ".env").write_text((DOCKER / "env.example").read_text() + settings)
    command = [needs.program("docker-compose"), "config", "--format", "json"]
    return subprocess.run(command, cwd=folder, env=clean_environment(), capture_output=True, text=True)


def answers(url, email_url):
    """To env.example's questions."""
    names = ("BAKEOFF_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD", "BAKEOFF_METRICS_TOKEN")
    own = {"BAKEOFF_URL": url, "EMAIL_URL": email_url, "BAKEOFF_EMAIL_FROM": "bakeoff@example.org"}
    return own | {name: secrets.token_hex(32) for name in names}


class Container:
    def __init__(self, stack, name, number):
        self.stack, self.name, self.service = stack, name, stack.services[name]
        self.root = stack.folder / f"{name}-{number}"
        self.places = {
            "postgres:5432": f"127.0.0.1:{stack.postgresql.port}",
            "redis:6379": f"127.0.0.1:{stack.redis_port}",
            "5432": stack.postgresql.port,
            "6379": stack.redis_port,
            "8000": stack.web_ports[number],
            "2019": stack.caddy_ports[0],
            "0.0.0.0": "127.0.0.1",
        }
        for volume in self.service.get("volumes", []):
            # Every container has volumes of its own, as if it stood on another machine.
            path = self.places[volume["target"]] = self.root / volume["target"].lstrip("/")
            (path.parent if volume["type"] == "bind" else path).mkdir(parents=True, exist_ok=True)
        variables = (stack.image if "build" in self.service else {}) | self.service.get("environment", {})
        self.environment = clean_environment(HOME=str(self.root), XDG_DATA_HOME=str(self.root / "data"))
        self.environment |= {name: self.localize(value) for name, value in variables.items()}
        tools = [
            str(needs.TOOLS),
            variables.get("PATH", os.environ["PATH"]),
            str(servers.postgresql_program("postgres").parent),
        ]
        self.environment["PATH"] = os.pathsep.join(tools)
        self.command = list(map(self.localize, self.service["command"]))

    def localize(self, text):
        for place, own in self.places.items():
            if re.search(pattern := rf"(?<![\w./]){re.escape(place)}(?![\w.])", text):
                return re.sub(pattern, str(own), text).replace("$$", "$")
        return text.replace("$$", "$")

    @property
    def log(self):
        return (self.root / "log").read_text()

    def start(self):
        if self.name == "postgres":  # The image's entry point makes the account and the database.
            self.stack.postgresql.start(*self.command[1:])
            self.stack.postgresql.create(self.service["environment"]["POSTGRES_DB"])
            return
        if self.name == "redis":
            self.command += ["--bind", "127.0.0.1"]
        if self.name == "proxy":
            admin, http = self.stack.caddy_ports
            local = f"admin 127.0.0.1:{admin}\nhttp_port {http}\ndefault_bind 127.0.0.1\nskip_install_trust\n"
            caddyfile = (DOCKER / "Caddyfile").read_text().replace("{\n", "{\n" + local, 1)
            self.places["/etc/caddy/Caddyfile"].write_text(caddyfile)
        with (self.root / "log").open("w") as log:
            self.process = subprocess.Popen(
                self.command,
                env=self.environment,
                cwd=self.root,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def run(self, *command, **options):
        return subprocess.run(command, env=self.environment, cwd=self.root, capture_output=True, **options)

    def is_healthy(self):
        kind, *test = map(self.localize, self.service["healthcheck"]["test"])
        return self.run(*(["sh", "-c", *test] if kind == "CMD-SHELL" else test)).returncode == 0

    def kill(self):
        with suppress(AttributeError, ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


class Stack:
    """With two containers of the web server and of the worker."""

    def __init__(self, folder, image, email_url, **more):
        self.folder, self.image, self.containers = folder, image, {}
        self.url = f"https://localhost:{free_port()}"  # For this name Caddy makes its own certificate.
        self.redis_port, self.web_ports, self.caddy_ports = (
            free_port(),
            *([free_port(), free_port()] for _ in "12"),
        )
        upstreams = " ".join(f"127.0.0.1:{port}" for port in self.web_ports)
        self.variables = answers(self.url, email_url) | {"BAKEOFF_UPSTREAMS": upstreams} | more
        result = configuration(folder / "docker", self.variables)
        assert result.returncode == 0, result.stderr
        self.services = json.loads(result.stdout)["services"]

    def __enter__(self):
        self.postgresql = servers.PostgreSQL(self.services["postgres"]["environment"]["POSTGRES_PASSWORD"])
        return self

    def __exit__(self, kind, error, traceback):
        for name, containers in self.containers.items():
            for container in containers:
                container.kill()
                if error and name != "postgres":
                    error.add_note(f"{name} printed:\n{container.log[-3000:]}")
        self.postgresql.remove()

    def up(self):
        for name in self.services:
            self._start(name)
        for name in self.services:
            self._wait(name, "service_healthy" if "healthcheck" in self.services[name] else "service_started")

    def _start(self, name):
        if name not in self.containers:
            for other, need in self.services[name].get("depends_on", {}).items():
                self._start(other)
                self._wait(other, need["condition"])
            copies = 2 if name in ("web", "worker") else 1
            self.containers[name] = [Container(self, name, number) for number in range(copies)]
            for container in self.containers[name]:
                container.start()

    def _wait(self, name, condition):
        for container in self.containers[name]:
            if condition == "service_healthy":
                wait_for(container.is_healthy, f"{name} to be healthy", pause=0.5)
            elif condition == "service_completed_successfully":
                assert container.process.wait(300) == 0

    @property
    def trust(self):
        authority = self.containers["proxy"][0].root / "data/caddy/pki/authorities/local/root.crt"
        return ssl.create_default_context(cafile=authority)
