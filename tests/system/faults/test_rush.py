"""Many uploads at the same moment."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import psycopg
import pytest

from tests import bakeoffs
from tests.system import pages, spring
from tests.system.faults.crowd import TINY_TRUTHS, Crowd
from tests.system.servers import wait_for
from tests.system.visitor import Visitor, get


def test_twenty_simultaneous_uploads_over_http_against_a_quota_of_three(shared_site, unique_name, tmp_path):
    shared_site.load(spring.write(tmp_path, slug=unique_name))
    visitor = Visitor(shared_site.url, unique_name, spring.ENTRY, unique_name)
    all_ready = threading.Barrier(20)

    def upload(number):
        """Returns the path of the receipt, or why there is none."""
        all_ready.wait(30)
        try:
            return visitor.upload(bakeoffs.run_text(number).encode(), "evaluation", "").path
        except httpx.HTTPStatusError as error:
            return "no attempt left" if pages.says(error.response, "No attempts are left") else str(error)

    with ThreadPoolExecutor(20) as pool:
        assert Counter(pool.map(upload, range(20))) == {visitor.page: 3, "no attempt left": 17}
    listed = pages.texts(visitor.client.get(visitor.page), "#runs tbody th a")
    assert sorted(listed) == ["Evaluation a", "Evaluation b", "Evaluation c"]


@pytest.mark.slow
def test_a_hundred_waiting_uploads_keep_their_time_of_receipt_and_keep_no_reader_out(tmp_path):
    crowd = Crowd(tmp_path, production=True, truths=TINY_TRUTHS, teams=10, seconds=60)
    with (
        crowd.serving() as site,
        ThreadPoolExecutor(len(crowd.uploads)) as senders,
        psycopg.connect(crowd.variables["DATABASE_URL"]) as database,
    ):
        database.execute("SELECT 1 FROM submissions_entry FOR UPDATE")  # No upload gets past this.
        futures = [senders.submit(crowd.send, upload) for upload in crowd.uploads]
        wait_until_the_web_server_holds(site, len(crowd.uploads))
        assert get(f"{site.url}/b/spring/").status_code == 200
        [released_at] = database.execute("SELECT clock_timestamp()").fetchone()
        database.rollback()
        for future in futures:
            future.result()
        [last_received_at] = database.execute("SELECT max(received_at) FROM submissions_run").fetchone()
        assert last_received_at < released_at
        crowd.wait_until_drained()
        assert crowd.check()["receipts"] == 90


def wait_until_the_web_server_holds(site, request_count):
    """Wait until it has accepted that many connections, and has done all that it can with their requests."""
    web_server = site.child("granian")

    def has_accepted_all():
        connections = []
        for process in web_server.children():
            connections += process.net_connections()
        accepted = [client for client in connections if client.laddr.port == site.port and client.raddr]
        return len(accepted) >= request_count

    def is_idle():
        processes = [psutil.Process(), *web_server.children()]  # The senders are threads of this process.
        return all(process.cpu_percent(interval=0.5) < 3 for process in processes)

    wait_for(has_accepted_all, "the web server to accept every upload", pause=0.2)
    wait_for(is_idle, "the web server to read every upload")
