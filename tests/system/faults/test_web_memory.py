"""The largest requests leave the web process small, since its children answer them."""

import gzip
import io
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from benchmarks.tools.isolation import megabytes
from tests import bakeoffs
from tests.system import servers, spring
from tests.system.visitor import Visitor
from tests.system.web_server import WebServer

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("web_memory")]

MB = 2**20
ITEMS = 150_000
# A process may have 500 MB. Its caches can take 200 MB, and these requests fill none of them.
MOST_MEGABYTES = 300
API = "/api/v1/bakeoffs/spring"
LABELS = "label/many/closed"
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


def require_small(web):
    peak = megabytes("VmHWM", web.worker.pid)
    print(f"The web process's peak: {peak:.0f} MB")
    assert peak < MOST_MEGABYTES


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
