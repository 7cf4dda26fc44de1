"""The services of docker/compose.yaml as plain processes, with their own commands, variables and health checks.

Only what Docker itself provides is replaced: host names and ports become loopback ports, and volumes folders.
"""

import json
import os
import re
import signal
import ssl
import subprocess
from contextlib import suppress

from tests import needs
from tests.system import servers
from tests.system.operating import docker_files, proxy
from tests.system.servers import clean_environment, free_port, wait_for

COPIES = {"web": 2, "worker": 2}


class Container:
    def __init__(self, stack, name, number):
        self.stack = stack
        self.name = name
        self.service = stack.services[name]
        self.root = stack.folder / f"{name}-{number}"
        self.process = None
        self.replacements = {
            "postgres:5432": f"127.0.0.1:{stack.postgresql.port}",
            "redis:6379": f"127.0.0.1:{stack.redis_port}",
            "5432": stack.postgresql.port,
            "6379": stack.redis_port,
            "8000": stack.web_ports[number],
            "2019": stack.caddy_admin_port,
            "0.0.0.0": "127.0.0.1",
        }
        self._make_volumes()
        self.environment = self._environment()
        self.command = [self._localize(word) for word in self.service["command"]]

    def _make_volumes(self):
        """Every container has volumes of its own, as if it stood on another machine."""
        for volume in self.service.get("volumes", []):
            path = self.root / volume["target"].lstrip("/")
            folder = path.parent if volume["type"] == "bind" else path
            folder.mkdir(parents=True, exist_ok=True)
            self.replacements[volume["target"]] = path

    def _environment(self):
        from_image = self.stack.image if "build" in self.service else {}
        variables = from_image | self.service.get("environment", {})
        environment = clean_environment(HOME=str(self.root), XDG_DATA_HOME=str(self.root / "data"))
        environment |= {name: self._localize(value) for name, value in variables.items()}
        search_path = variables.get("PATH", os.environ["PATH"])
        postgresql_folder = servers.postgresql_program("postgres").parent
        environment["PATH"] = os.pathsep.join([str(needs.TOOLS), search_path, str(postgresql_folder)])
        return environment

    def _localize(self, text):
        """Replace the first host, port or path of Docker's that the text names, and undo Compose's escape of $."""
        for in_docker, local in self.replacements.items():
            text, count = re.subn(rf"(?<![\w./]){re.escape(in_docker)}(?![\w.])", str(local), text)
            if count:
                break
        return text.replace("$$", "$")

    @property
    def log(self):
        return (self.root / "log").read_text()

    def start(self):
        if self.name == "postgres":  # The image's entry point makes the account and the database.
            self.stack.postgresql.start(*self.command[1:])
            servers.create_database(self.stack.postgresql.url, self.service["environment"]["POSTGRES_DB"])
            return
        if self.name == "redis":
            self.command += ["--bind", "127.0.0.1"]
        if self.name == "proxy":
            self._write_caddyfile()
        with (self.root / "log").open("w") as log:
            self.process = subprocess.Popen(
                self.command,
                env=self.environment,
                cwd=self.root,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def _write_caddyfile(self):
        caddyfile = proxy.local_caddyfile(self.stack.https_port, self.stack.caddy_admin_port)
        self.replacements["/etc/caddy/Caddyfile"].write_text(caddyfile)

    def run(self, *command, **options):
        return subprocess.run(command, env=self.environment, cwd=self.root, capture_output=True, **options)

    def is_healthy(self):
        kind, *command = map(self._localize, self.service["healthcheck"]["test"])
        if kind == "CMD-SHELL":
            command = ["sh", "-c", *command]
        return self.run(*command).returncode == 0

    def kill(self):
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


class Stack:
    """All the services, with two containers of the web server and two of the worker."""

    def __init__(self, folder, image, email_url, **variables):
        self.folder = folder
        self.image = image
        self.containers = {}
        self.https_port = free_port()
        self.url = f"https://localhost:{self.https_port}"  # For this name Caddy makes its own certificate.
        self.redis_port = free_port()
        self.caddy_admin_port = free_port()
        self.web_ports = [free_port() for _ in range(COPIES["web"])]
        self.variables = docker_files.operators_variables(self.url, email_url) | variables
        self.variables["BAKEOFF_UPSTREAMS"] = " ".join(f"127.0.0.1:{port}" for port in self.web_ports)
        result = docker_files.compose_config(folder / "docker", self.variables)
        assert result.returncode == 0, result.stderr
        self.services = json.loads(result.stdout)["services"]

    def __enter__(self):
        self.postgresql = servers.PostgreSQL(self.services["postgres"]["environment"]["POSTGRES_PASSWORD"])
        return self

    def __exit__(self, kind, error, traceback):
        for name, containers in self.containers.items():
            for container in containers:
                container.kill()
                if error and container.process:
                    error.add_note(f"{name} printed:\n{container.log[-3000:]}")
        self.postgresql.remove()

    def up(self):
        for name in self.services:
            self._start(name)
        for name, service in self.services.items():
            if "healthcheck" in service:
                self._wait(name, "service_healthy")

    def _start(self, name):
        if name in self.containers:
            return
        for dependency, requirement in self.services[name].get("depends_on", {}).items():
            self._start(dependency)
            self._wait(dependency, requirement["condition"])
        self.containers[name] = [Container(self, name, number) for number in range(COPIES.get(name, 1))]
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
        """A TLS context that trusts Caddy's own certificate authority."""
        authority = self.containers["proxy"][0].root / "data/caddy/pki/authorities/local/root.crt"
        return ssl.create_default_context(cafile=authority)
