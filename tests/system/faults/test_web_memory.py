"""The largest requests leave the web process small, however many come at once and however slowly they are read."""

import gzip
import io
import os
import socket
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from bakeoff_site.front.readers import MOST_WAITING
from benchmarks.tools.isolation import megabytes
from tests import bakeoffs, needs
from tests.system import servers, spring
from tests.system.visitor import Visitor
from tests.system.web_server import WebServer, head

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("web_memory")]

MB = 2**20
ITEMS = 150_000
# A process may have 500 MB. Its caches can take 150 MB, and these requests fill none of them.
MOST_MEGABYTES = 300
MOST_MEGABYTES_IN_A_RUSH = 430  # A rush fills half of the caches.
API = "/api/v1/bakeoffs/spring"
LABELS = "label/many/closed"
TABLE = "/b/large/results/label/wide/closed/"
TABLE_JSON = "/api/v1/bakeoffs/large/results/label/wide/closed"
# The extra file stands for an export, which would take long to write.
LARGE_EXPORT = """
from django.utils import timezone
Job.objects.create(
    pk=1000, kind="export", bakeoff=Bakeoff.objects.get(), state="scored", due_at=timezone.now(),
    arguments={"export": "archive"}, result=ExtraFile.objects.get().stored,
)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web_memory")
    manifest = spring.write(folder)
    manifest.with_name("labels.csv").write_text(
        "id,text,label\n" + "".join(f"{row},text {row},{hash((row, 1)) % 7 % 2}\n" for row in range(ITEMS))
    )
    with manifest.open("a") as toml:
        toml.write('\n[[corpus]]\ntask = "label"\nslug = "many"\ntitle = "Many"\ntruth = "labels.csv"\n')
    site = servers.Site(folder)
    site.load(manifest)
    return site


@pytest.fixture(scope="module")
def web(site):
    with WebServer(site) as server:
        require_small(server)
        yield server


@pytest.fixture(scope="module")
def team(web):
    visitor = Visitor(web.url, "spring", [spring.ENTRY, LABELS])
    visitor.client.timeout = 600
    visitor.client.headers["Authorization"] = f"Bearer {visitor.token()}"
    return visitor


def require_small(web, most=MOST_MEGABYTES):
    peak = megabytes("VmHWM", web.worker.pid)
    print(f"The web process's peak: {peak:.0f} MB")
    assert peak < most


def check(team, entry, name, data):
    address = f"{API}/entries/{entry}/checks"
    return team.client.post(address, data={"round": "evaluation"}, files={"file": (name, data)})


def test_the_largest_runs_at_once(web, team):
    sample = team.client.get("/b/spring/data/label/many/test-sample").raise_for_status().content
    large = b"id,label\n" + (b"a" * 70 + b",0\n") * 400_000
    files = [
        (LABELS, "run.csv", sample),
        (LABELS, "short.csv", b"id,label\n1,0\n"),
        (LABELS, "large.csv", large),
        (LABELS, "packed.csv.gz", gzip.compress(large, 1)),
    ]
    with ThreadPoolExecutor(len(files)) as senders:
        responses = list(senders.map(lambda file: check(team, *file), files))
    assert [response.is_success for response in responses] == [True, False, False, False]
    assert all(response.is_client_error for response in responses[1:])

    fields = {"round": "evaluation", "automatic": True}
    response = team.client.post(f"{API}/entries/{LABELS}/runs", data=fields, files={"file": sample})
    assert response.status_code == 201, response.text

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(8):
            archive.writestr(f"{number}.txt", b"a" * (31 * MB))
    files = {"files": ("runs.zip", packed.getvalue())}
    response = team.client.post(
        f"{API}/uploads", data={"round": "evaluation", "automatic": True}, files=files
    )
    assert not response.is_server_error
    require_small(web)


def test_an_organizer_s_largest_upload_and_its_downloads(site, web, team):
    organizer = Visitor(web.url, "spring", spring.ENTRY, "Olive")
    organizer.client.timeout = 600
    script = f"Bakeoff.objects.get().organizers.add(User.objects.get(email={organizer.email!r}))"
    assert site.run("shell", "--command", script).returncode == 0
    page = "/b/spring/organize/corpora/ws/news/"
    saved = organizer.send(page, {"file": ("model.bin", os.urandom(MB) * 250)}, add_files="")
    assert "The extra files are saved" in saved.text
    with pytest.raises(httpx.HTTPStatusError) as refusal:
        organizer.send(page, {"file": ("truth.gz", gzip.compress(bakeoffs.TRUTH.encode()))}, add_files="")
    assert "gives away" in refusal.value.response.text

    def download(visitor, address):
        with visitor.client.stream("GET", address) as response:
            return sum(map(len, response.raise_for_status().iter_bytes()))

    assert download(team, "/b/spring/team/data.zip") > 250 * MB
    assert site.run("shell", "--command", LARGE_EXPORT).returncode == 0
    assert download(organizer, "/b/spring/organize/exports/1000.zip") == 250 * MB
    require_small(web)


def table_site(folder, runs, classes):
    site = servers.Site(folder, PYTHONPATH=str(needs.ROOT), BAKEOFF_API_RATE="1000000")
    script = f"from tests.system.faults import wide_table; wide_table.seed({runs}, {classes})"
    result = site.run("shell", "--command", script)
    assert result.returncode == 0, result.stderr
    return site


def read_at_once(web, addresses):
    """The size of each answer."""

    def read(address):
        with client.stream("GET", address) as response:
            return sum(map(len, response.raise_for_status().iter_bytes()))

    client = httpx.Client(base_url=web.url, timeout=600, trust_env=False)
    with client, ThreadPoolExecutor(len(addresses)) as readers:
        return list(readers.map(read, addresses))


def test_a_table_with_a_figure_for_each_of_2000_classes(tmp_path):
    with WebServer(table_site(tmp_path, runs=1000, classes=2000)) as web:
        addresses = [TABLE_JSON, f"{TABLE}?format=csv", TABLE, f"{TABLE}?sort=team", f"{TABLE}?all_tracks=1"]
        json_bytes, csv_bytes, *_ = read_at_once(web, addresses)
        assert json_bytes > csv_bytes > 1000 * 2000 * 4
        require_small(web)

        read_at_once(
            web, [f"{TABLE}?columns=all&rows=all&sort={order}" for order in ("team", "-team", "run")]
        )
        read_at_once(web, [f"/b/large/compare/?a=1&b={number}" for number in range(2, 62)])
        require_small(web, MOST_MEGABYTES_IN_A_RUSH)


@pytest.fixture(scope="module")
def table_web(tmp_path_factory):
    """Its JSON takes about 3 MB."""
    with WebServer(table_site(tmp_path_factory.mktemp("table"), runs=1000, classes=70)) as server:
        yield server


def test_many_different_heavy_answers_at_once(table_web):
    read_at_once(table_web, [TABLE])
    addresses = [f"{TABLE_JSON}?offset={offset}" for offset in range(80)]
    addresses += [f"{TABLE}?format=csv&sort={order}" for order in ("team", "-team", "run", "-rank")]
    assert min(read_at_once(table_web, addresses)) > MB / 4
    require_small(table_web, MOST_MEGABYTES_IN_A_RUSH)


def test_readers_who_never_read(table_web):
    def connected():
        return sum(found.status == "ESTABLISHED" for found in table_web.worker.net_connections())

    with ExitStack() as stack:
        readers = [stack.enter_context(socket.socket()) for _ in range(2 * MOST_WAITING)]
        for number, reader in enumerate(readers):
            reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            reader.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
            reader.settimeout(300)
            reader.connect(("127.0.0.1", table_web.port))
            address = TABLE_JSON if number % 20 else f"{TABLE_JSON}?offset={number // 20}"
            reader.sendall(head("GET", address, {}))
            assert reader.recv(12) == b"HTTP/1.1 200"
        require_small(table_web, MOST_MEGABYTES_IN_A_RUSH)
        servers.wait_for(lambda: connected() == MOST_WAITING, "the surplus to be cut off", 30)
        assert read_at_once(table_web, [TABLE_JSON])[0] > MB
