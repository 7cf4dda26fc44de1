"""Caddy with the Caddyfile of docker/, on loopback."""

import ssl
import subprocess
from contextlib import suppress

import httpx

from tests import needs
from tests.system.operating import docker_files
from tests.system.servers import clean_environment, free_port, wait_for
from tests.system.visitor import get


def local_caddyfile(https_port, admin_port):
    local_options = (
        f"admin 127.0.0.1:{admin_port}\n"
        f"http_port {free_port()}\n"
        f"https_port {https_port}\n"
        "default_bind 127.0.0.1\n"
        "skip_install_trust\n"
        "local_certs\n"
    )
    caddyfile = (docker_files.DOCKER / "Caddyfile").read_text()
    return caddyfile.replace("{\n", "{\n" + local_options, 1)


class Proxy:
    def __init__(self, folder, port, upstream_port, **variables):
        self.folder = folder
        self.port = port
        self.url = f"https://localhost:{port}"
        defaults = {"BAKEOFF_URL": self.url, "BAKEOFF_UPSTREAMS": f"127.0.0.1:{upstream_port}"}
        folders = {name: str(folder) for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")}
        self.environment = clean_environment(**defaults | folders | variables)
        self.authority = folder / "caddy/pki/authorities/local/root.crt"
        self.log = folder / "caddy.log"

    def __enter__(self):
        caddyfile = self.folder / "Caddyfile"
        caddyfile.write_text(local_caddyfile(self.port, free_port()))
        command = [needs.program("caddy"), "run", "--config", caddyfile]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        try:
            wait_for(self._answers, "Caddy")
        except BaseException as error:
            self.__exit__(None, error, None)
            raise
        return self

    def __exit__(self, kind, error, traceback):
        self.process.kill()
        self.process.wait()
        if error:
            error.add_note(f"Caddy printed:\n{self.log.read_text()[-3000:]}")

    @property
    def trust(self):
        return ssl.create_default_context(cafile=self.authority)

    def _answers(self):
        assert self.process.poll() is None
        with suppress(httpx.TransportError, OSError):
            return get(f"{self.url}/health", verify=self.trust).is_success
