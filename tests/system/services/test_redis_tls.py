"""rediss:// against a real Redis, for the broker and the cache."""

import subprocess
from contextlib import contextmanager

import pytest
import redis

from tests import needs
from tests.system import servers
from tests.system.certificates import Certificates

pytestmark = pytest.mark.slow

TRY_EACH_CLIENT = """
from django.core.cache import caches
from bakeoff_site.celery import app

def read():
    with app.connection_for_read() as connection:
        connection.ensure_connection(max_retries=0).default_channel.client.ping()

def write():
    app.send_task("nothing", queue="runs", retry=False, ignore_result=True)

for client in (read, write, lambda: caches["figures"].get("a"), lambda: caches["counters"].get("a")):
    try:
        client()
        print("connected")
    except Exception as error:
        print(error)
"""


@contextmanager
def tls_redis(certificates):
    port = servers.free_port()
    command = [needs.program("redis-server", "valkey-server"), "--bind", "127.0.0.1", "--save", ""]
    command += ["--port", "0", "--tls-port", str(port), "--tls-auth-clients", "no"]
    command += ["--tls-cert-file", certificates.certificate, "--tls-key-file", certificates.key]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=certificates.key.parent) as process:
        try:
            servers.wait_for(redis.Redis("127.0.0.1", port, ssl=True, ssl_cert_reqs="none").ping, "Redis")
            yield f"rediss://127.0.0.1:{port}/0"
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("name", "is_trusted", "outcome"),
    [
        ("IP:127.0.0.1", True, "connected"),
        ("IP:127.0.0.1", False, "certificate verify failed"),
        ("DNS:other.example.org", True, "mismatch"),
    ],
)
def test_every_client_verifies_the_certificate_and_its_name(embedded, tmp_path, name, is_trusted, outcome):
    certificates = Certificates(tmp_path, name)
    with tls_redis(certificates) as url:
        embedded.environment["REDIS_URL"] = url
        embedded.environment["BAKEOFF_CA_FILE"] = str(certificates.authority) if is_trusted else ""
        result = embedded.run("shell", "--verbosity=0", "--command", TRY_EACH_CLIENT)
    assert [outcome in line for line in result.stdout.splitlines()] == [True] * 4, result
