"""The bucket, against a server on loopback that takes only what every S3 server does."""

import base64
import hashlib
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from scoring import File
from submissions.domain.storage import unused
from submissions.models import stored_file
from submissions.models.stored_file import Damaged, store

FILE = File("run.txt", b"A line.\n" * 1000)


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        address = urlsplit(self.path)
        key = address.path.removeprefix("/bakeoff").lstrip("/")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        objects = self.server.objects
        if any("checksum" in name.lower() or "trailer" in name.lower() for name in self.headers):
            self.send(400)
        elif objects is None:
            self.send(404)
        elif self.command == "PUT":
            is_whole = base64.b64decode(self.headers["Content-MD5"]) == hashlib.md5(body).digest()
            objects[key] = (body, {name: value for name, value in self.headers.items() if "-meta-" in name})
            self.send(200 if is_whole else 400)
        elif not key:
            prefix = parse_qs(address.query).get("prefix", [""])[0]
            names = [name for name in objects if name.startswith(prefix) and "/" not in name[len(prefix) :]]
            listed = "".join(f"<Contents><Key>{name}</Key></Contents>" for name in names)
            self.send(200, f"<ListBucketResult>{listed}</ListBucketResult>".encode())
        elif self.command == "DELETE":
            objects.pop(key, None)
            self.send(204)
        elif key in objects:
            self.send(200, *objects[key])
        else:
            self.send(404)

    do_GET = do_HEAD = do_PUT = do_DELETE = answer  # noqa: N815
    protocol_version = "HTTP/1.1"

    def send(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), "Connection": "close", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body[: self.server.cut_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(settings, folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.objects = {}
        server.cut_at = None
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        options = {"bucket_name": "bakeoff", "region_name": "us-east-1", "access_key": "a", "secret_key": "b"}
        options["endpoint_url"] = f"http://127.0.0.1:{server.server_port}"
        bucket = {"BACKEND": "bakeoff_site.bucket.BucketStorage", "OPTIONS": options}
        settings.STORAGES = settings.STORAGES | {"default": bucket}
        yield server
        server.shutdown()


def test_threads_share_one_client_and_a_forked_process_makes_another(server):
    sha256 = store(FILE)["sha256"]
    client = default_storage.client

    def read(_):
        return stored_file.read_checked(sha256), default_storage.client

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(read, range(16))) == {(FILE.data, client)}
    with default_storage._lock:  # As if another thread were making the client.
        if (child := os.fork()) == 0:
            os._exit(default_storage._client is not None or default_storage._lock.locked())
    assert os.waitpid(child, 0)[1] == 0


def test_a_cut_download_and_a_missing_bucket_are_outages_and_no_damage(server, client):
    sha256 = store(FILE)["sha256"]
    assert client.get("/ready").status_code == 200
    server.cut_at = 100
    for _ in ("cut", "missing"):
        with pytest.raises(ConnectionError, match="The bucket cannot be used"):
            stored_file.read_checked(sha256)
        server.objects = None
    assert client.get("/ready").json()["files"] is False


def test_a_damaged_object_is_noted_and_repaired(server):
    sha256 = store(FILE)["sha256"]
    server.objects[sha256] = (FILE.data[:100], {})
    with pytest.raises(Damaged):
        stored_file.open_checked(sha256)
    assert stored_file.noted_as_damaged() == {sha256}
    store(FILE)
    assert stored_file.read_checked(sha256) == FILE.data
    assert stored_file.noted_as_damaged() == set()


def test_other_programs_objects_are_never_deleted(server, clock):
    unused.sweep()
    store(FILE)
    foreign = {"a" * 64, "photo.jpg", f"theirs/{'b' * 64}"}
    server.objects.update(dict.fromkeys(foreign, (b"Theirs", {})))
    for _ in range(3):
        unused.sweep()
        clock.advance(days=1)
    assert server.objects.keys() == foreign | {"custody/token"}


def test_load_names_a_missing_bucket(server, db, tmp_path):
    server.objects = None
    with pytest.raises(CommandError, match="The bucket cannot be used"):
        call_command("load", tmp_path)
