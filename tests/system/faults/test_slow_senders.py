"""Senders and readers who stall hold nobody else's place."""

import http.client
import json
import os
import select
import socket
import sqlite3
import time
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from itertools import cycle, islice

import pytest

from bakeoff_site.front.readers import MOST_WAITING
from tests import bakeoffs
from tests.system import pages, servers, spring
from tests.system.clients.test_client import PRACTICE, Client
from tests.system.servers import wait_for
from tests.system.visitor import Visitor, get
from tests.system.web_server import MULTIPART, WebServer, answer, head, sending, stalls

pytestmark = pytest.mark.xdist_group("slow_senders")

RUNS = f"/api/v1/bakeoffs/spring/entries/{spring.ENTRY}/runs"
LARGE_FILE = "/static/ninja/swagger-ui-bundle.js"


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slow_senders")
    site = servers.Site(folder, BAKEOFF_UPLOAD_MB="1", BAKEOFF_DATA_UPLOAD_MB="2", BAKEOFF_LOG="json")
    site.load(spring.write(folder))
    return site


@pytest.fixture(scope="module")
def web(loaded):
    with WebServer(loaded, open_files=(256, 4096)) as server:
        yield server


@pytest.fixture(scope="module")
def impatient(loaded):
    """It has room for 50 bodies."""
    settings = "tests.system.faults.impatient_settings"
    with WebServer(loaded, open_files=(200, 200), DJANGO_SETTINGS_MODULE=settings) as server:
        yield server


@pytest.fixture(scope="module")
def visitor(web):
    return Visitor(web.url, "spring", spring.ENTRY)


@pytest.fixture(scope="module")
def bearer(visitor):
    return {"Authorization": f"Bearer {visitor.token()}", "Content-Type": MULTIPART}


def form(label):
    fields = {'"round"': "practice", '"id"': label, '"automatic"': "true"}
    fields['"file"; filename="run.txt"'] = bakeoffs.DEVELOPMENT
    parts = [
        f"--b\r\nContent-Disposition: form-data; name={name}\r\n\r\n{value}\r\n"
        for name, value in fields.items()
    ]
    return "".join([*parts, "--b--\r\n"]).encode()


def start_of(body, bearer):
    return head("POST", RUNS, bearer | {"Content-Length": len(body)})


def fault(connection):
    response = answer(connection)
    return response.status, json.load(response)["error"]["code"]


def test_hundreds_of_stalled_requests_take_no_thread_and_delay_no_receipt(web, visitor, bearer):
    with ExitStack() as stack:
        for start in islice(cycle(stalls(visitor.client.cookies)), 640):
            stack.enter_context(sending(web.port, start))
        assert get(f"{web.url}/b/spring/").status_code == 200
        assert visitor.upload(bakeoffs.run_text().encode(), "evaluation").params["receipt"]
        assert web.worker.num_threads() < 100


@pytest.mark.slow
def test_readers_who_stall_take_no_thread_and_can_go_on(web):
    whole = get(web.url + LARGE_FILE).content
    with ExitStack() as stack:
        responses = []
        for _ in range(MOST_WAITING):
            reader = stack.enter_context(socket.socket())
            reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            reader.setsockopt(
                socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536
            )  # Or the kernel takes the whole file.
            reader.settimeout(30)
            reader.connect(("127.0.0.1", web.port))
            reader.sendall(head("GET", LARGE_FILE, {}))
            responses.append(answer(reader))
        assert get(f"{web.url}/b/spring/").status_code == 200
        assert sum(file.path.endswith(".js") for file in web.worker.open_files()) == MOST_WAITING
        assert responses[0].read() == whole
        for response in responses:
            response.close()
    wait_for(lambda: not any(file.path.endswith(".js") for file in web.worker.open_files()), "closed files")


@pytest.mark.slow
def test_a_rush_larger_than_the_number_of_threads_keeps_its_times_of_receipt(loaded, web, bearer):
    with ExitStack() as stack:
        database = stack.enter_context(closing(sqlite3.connect(loaded.folder / "data/bakeoff.sqlite3")))
        database.execute("BEGIN IMMEDIATE")  # No upload gets past this.
        body = form("first")
        stack.enter_context(sending(web.port, start_of(body, bearer) + body))
        stack.enter_context(sending(web.port, start_of(body, bearer) + body))
        for _ in range(250):
            stack.enter_context(sending(web.port, start_of(body, {"Content-Type": MULTIPART}) + body))
        body = form("last")
        last = stack.enter_context(sending(web.port, start_of(body, bearer) + body))
        assert get(f"{web.url}/b/spring/").status_code == 200
        wait_for(lambda: web.worker.cpu_percent(interval=0.5) < 3, "the web server to read every upload")
        assert select.select([last], [], [], 0)[0] == []
        released_at = datetime.now(UTC)
        database.rollback()
        assert datetime.fromisoformat(json.load(answer(last))["received_at"]) < released_at


def test_a_chunked_upload_is_received_and_has_the_same_limit(web, bearer):
    start = head("POST", RUNS, bearer | {"Transfer-Encoding": "chunked"})
    for body, status in ((form("chunked"), 201), (os.urandom(2**21), 413)):
        with sending(web.port, start + b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)) as connection:
            assert answer(connection).status == status


def test_half_a_request_is_not_carried_out(web, visitor, bearer):
    body = form("half")
    with sending(web.port, start_of(body + b"more", bearer) + body) as connection:
        connection.shutdown(socket.SHUT_WR)
        connection.recv(1)
    assert not pages.says(visitor.client.get(visitor.page), "Practice half")
    assert "Traceback" not in web.log.read_text()


def test_an_oversized_upload_gets_its_page_and_one_that_asks_first_need_not_be_sent(web, visitor, bearer):
    refused = visitor.client.post(visitor.page, files={"file": ("run.txt", bytes(20 * 2**20))})
    assert refused.status_code == 413
    assert pages.says(refused, "over the limit of 1.0")
    asking = head("POST", RUNS, bearer | {"Content-Length": 10**10, "Expect": "100-continue"})
    with sending(web.port, asking) as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_the_client_does_not_send_an_oversized_file(web, visitor, tmp_path):
    (tmp_path / "run.txt").write_bytes(bytes(2**20 + 1))
    client = Client(tmp_path, BAKEOFF_SITE=web.url, BAKEOFF_TOKEN=visitor.token())
    uploads = web.log.read_text().count('/runs"')
    assert "limit of 1 MB, so nothing was sent" in client.refusal("submit", "spring", "run.txt", *PRACTICE)
    assert web.log.read_text().count('/runs"') == uploads


def test_an_organizer_may_send_more(loaded, web):
    organizer = Visitor(web.url, "spring", spring.ENTRY, "Birch")
    with closing(sqlite3.connect(loaded.folder / "data/bakeoff.sqlite3")) as database, database:
        database.execute("UPDATE auth_user SET is_superuser = 1 WHERE email = ?", [organizer.email])
    fields = {"csrfmiddlewaretoken": organizer.client.cookies["csrftoken"]}
    statuses = [
        organizer.client.post("/account/tokens/", data=fields | {"name": "x"}, files={"file": bytes(size)})
        for size in (2**21, 2**22)
    ]
    assert [response.status_code for response in statuses] == [200, 413]


@pytest.mark.slow
def test_a_slow_upload_succeeds_and_one_that_stands_still_is_told(impatient, bearer):
    body = form("slow")
    with (
        sending(impatient.port, start_of(body, bearer)) as slow,
        sending(impatient.port, start_of(body, bearer) + body[:10]) as stalled,
    ):
        for position in range(20):
            slow.sendall(body[position : position + 1])
            time.sleep(0.3)
        last_sent_at = datetime.now(UTC)
        slow.sendall(body[20:])
        assert datetime.fromisoformat(json.load(answer(slow))["received_at"]) >= last_sent_at.replace(
            microsecond=0
        )
        assert fault(stalled) == (408, "timed_out")


@pytest.mark.slow
def test_when_there_is_no_room_the_longest_silent_sender_gives_way(impatient, bearer):
    body = form("room")
    with ExitStack() as stack:
        silent = [stack.enter_context(sending(impatient.port, start_of(body, bearer))) for _ in range(60)]
        with sending(impatient.port, start_of(body, bearer) + body) as moving:
            assert answer(moving).status == 201
        assert fault(silent[0]) == (429, "rate_limited")
        assert fault(silent[-1]) == (408, "timed_out")


@pytest.mark.slow
def test_a_download_that_stands_still_is_cut_and_never_looks_whole(impatient):
    with socket.socket() as reader:
        reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        reader.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
        reader.settimeout(30)
        reader.connect(("127.0.0.1", impatient.port))
        reader.sendall(head("GET", LARGE_FILE, {}))
        response = answer(reader)
        wait_for(
            lambda: not any(file.path.endswith(".js") for file in impatient.worker.open_files()), "the cut"
        )
        with pytest.raises((http.client.IncompleteRead, ConnectionError)):
            response.read()
