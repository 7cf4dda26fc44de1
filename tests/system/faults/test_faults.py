"""No run is lost or stuck, whatever fails."""

import errno
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psycopg
import pytest

from tests import bakeoffs, needs
from tests.system import servers
from tests.system.faults.crowd import Crowd
from tests.system.faults.drill import Drill
from tests.system.servers import wait_for
from tests.system.visitor import Visitor

PRACTICE = bakeoffs.DEVELOPMENT.encode()
FAULTY = {
    "DJANGO_SETTINGS_MODULE": "tests.system.faults.faulty_settings",
    "PYTHONPATH": str(needs.ROOT),
    "BAKEOFF_SCORING_SECONDS": "4",
}


def load_spring(site, folder, days=25, **more):
    site.load(bakeoffs.write_manifest(folder / "spring", start=bakeoffs.started_days_ago(days), **more))


def status_of(url):
    return httpx.get(url, trust_env=False, verify=False, timeout=30).status_code


@pytest.mark.parametrize("production", [False, True], ids=["embedded", "production"])
def test_a_short_drill(tmp_path, production):
    truths = {"evaluation": bakeoffs.TRUTH, "practice": bakeoffs.DEVELOPMENT * 9}
    figures = Drill(tmp_path, production=production, truths=truths, teams=15, seconds=12).run()
    assert (figures["uploads"], figures["receipts"]) == (150, 135)
    assert figures["uploads repeated"] > 0
    assert figures["the scheduler killed"] == 1


def test_while_redis_is_down_people_sign_up_quotas_hold_and_results_show(production, redis, tmp_path):
    production.environment["BAKEOFF_SCORING_SECONDS"] = "12"
    load_spring(production, tmp_path, 60, runs=[{"team": "Birch", "text": bakeoffs.run_text(20)}])
    with production.serving() as site:
        redis.stop()
        visitor = Visitor(site.url, "spring", "ws/news/closed")
        receipts = [visitor.upload(bakeoffs.run_text(1).encode(), "post", label) for label in "ab"]
        with pytest.raises(httpx.HTTPStatusError) as refusal:
            visitor.upload(bakeoffs.run_text(1).encode(), "post", "c")
        assert "No attempts are left" in refusal.value.response.text
        for address in (
            "/b/spring/results/ws/news/closed/",
            "/api/v1/bakeoffs/spring/results/ws/news/closed",
        ):
            assert "0.88" in httpx.get(site.url + address, trust_env=False).text
        ready = visitor.client.get("/ready")
        assert (ready.status_code, ready.json()) == (200, {"database": True, "files": True, "redis": False})

        assert not any(map(visitor.has_score, receipts))
        redis.start()
        wait_for(lambda: all(map(visitor.has_score, receipts)), "the scores")


def test_a_hundred_waiting_uploads_keep_their_time_of_receipt_and_keep_no_reader_out(tmp_path):
    truths = {"evaluation": bakeoffs.TRUTH, "practice": bakeoffs.DEVELOPMENT * 9}
    crowd = Crowd(tmp_path, production=True, truths=truths, teams=10, seconds=60)
    with (
        crowd.serving() as site,
        ThreadPoolExecutor(len(crowd.uploads)) as senders,
        psycopg.connect(crowd.variables["DATABASE_URL"]) as database,
    ):
        database.execute("SELECT 1 FROM submissions_entry FOR UPDATE")  # No upload gets past this.
        sending = [senders.submit(crowd.send, upload) for upload in crowd.uploads]
        time.sleep(10)
        assert status_of(f"{site.url}/b/spring/") == 200
        [released] = database.execute("SELECT clock_timestamp()").fetchone()
        database.rollback()
        for own in sending:
            own.result()
        assert database.execute("SELECT max(received_at) FROM submissions_run").fetchone()[0] < released
        crowd.wait_until_drained()
        assert crowd.check()["receipts"] == 90


def test_pages_say_that_postgresql_is_down_and_all_work_once_it_is_back(tmp_path):
    truths = {"evaluation": bakeoffs.TRUTH, "practice": bakeoffs.DEVELOPMENT}
    crowd = Crowd(tmp_path, production=True, truths=truths, teams=1, seconds=60)
    with crowd.serving() as site, ThreadPoolExecutor(100) as readers:

        def statuses(count):
            return set(readers.map(status_of, [f"{site.url}/b/spring/"] * count))

        assert statuses(300) == {200}  # Now there are many connections to break.
        crowd.postgresql.crash()
        assert statuses(4) == {503}
        crowd.postgresql.start()
        assert statuses(20) == {200}


def test_runs_that_crash_hang_or_exhaust_their_worker_fail_alone(embedded, inbox, tmp_path):
    load_spring(embedded, tmp_path, more="[quotas.evaluation]\ntotal = 5\n")
    embedded.ask("add_organizer", "organizer@example.org")
    embedded.environment |= {
        **FAULTY,
        "BAKEOFF_WORKER_MB": "1024",
        "EMAIL_URL": inbox.url,
    }
    with embedded.serving() as site:
        alder, birch = (
            Visitor(site.url, "spring", "ws/news/closed", name, inbox) for name in ("Alder", "Birch")
        )
        for label in ("crash", "hang", "freeze", "exhaust"):
            file = {"file": (label, bakeoffs.run_text())}
            alder.send(alder.page, file, round="evaluation", label=label, automatic="on")
        receipts = [own.upload(PRACTICE, "practice") for own in (alder, birch)]
        wait_for(
            lambda: len(inbox.texts("organizer@example.org", "could not be scored")) == 4, "the news", 180
        )
        wait_for(lambda: len(inbox.texts("alder@example.org", "could not score")) == 4, "the team's mail")
        assert alder.has_score(receipts[0])
        assert birch.has_score(receipts[1])
        assert "5 attempts left" in alder.client.get(alder.page).text
        last = birch.upload(PRACTICE, "practice", "b")
        wait_for(lambda: birch.has_score(last), "the worker to be well again")

    failed = {run["label"]: run for run in embedded.ask("runs") if run["state"] == "failed"}
    assert {label: (run["attempts"], run["error"].split(":")[0]) for label, run in failed.items()} == {
        "crash": (3, "The worker died or ran out of time."),
        "hang": (3, "SoftTimeLimitExceeded"),
        "freeze": (3, "The worker died or ran out of time."),
        "exhaust": (3, "MemoryError"),
    }


def test_a_worker_that_gets_no_messages_is_replaced(embedded, tmp_path):
    load_spring(embedded, tmp_path)
    (tmp_path / "data" / "deaf").touch()
    embedded.environment |= FAULTY
    with embedded.serving() as site:
        visitor = Visitor(site.url, "spring", "ws/news/closed")
        receipt = visitor.upload(PRACTICE, "practice")
        wait_for(lambda: visitor.has_score(receipt), "the score")
        assert site.output.count("Work is waiting and no message comes") == 1


@pytest.fixture
def small_disk(tmp_path):
    """A file system of 100 MB that only its own process has mounted, reached through that process's root."""
    mount_point = tmp_path / "disk"
    mount_point.mkdir()
    script = 'mount -t tmpfs -o size=100m tmpfs "$0" && echo mounted && exec cat'
    command = [needs.program("unshare"), "--mount", "--map-root-user", "sh", "-c", script, mount_point]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            needs.missing("this system lets no user mount a file system")
        wrapper = tmp_path / "bakeoff-site"
        enter = f"nsenter --target {holder.pid} --user --mount --preserve-credentials"
        wrapper.write_text(f'#!/bin/sh\nexec {enter} "{servers.SITE}" "$@"\n')
        wrapper.chmod(0o700)
        site = servers.Site(tmp_path, wrapper, TMPDIR=str(mount_point))
        site.environment["BAKEOFF_DATA"] = str(mount_point / "data")
        yield site, Path(f"/proc/{holder.pid}/root{mount_point}")


def fill(disk, leaving):
    with (disk / "ballast").open("ab", buffering=0) as ballast:
        try:
            while ballast.write(bytes(4096 if leaving == 0 else 2**20)):
                pass
        except OSError as error:
            assert error.errno == errno.ENOSPC
        os.ftruncate(ballast.fileno(), ballast.tell() - leaving)


def test_a_full_disk_refuses_uploads_clearly_and_the_site_goes_on_once_there_is_room(small_disk, tmp_path):
    site, disk = small_disk
    load_spring(site, tmp_path)
    with site.serving():
        visitor = Visitor(site.url, "spring", "ws/news/closed")
        first = visitor.upload(bakeoffs.run_text(1).encode(), "evaluation")
        wait_for(lambda: "Scored" in visitor.client.get(first).text, "the first run")
        bearer = {"Authorization": f"Bearer {visitor.token()}"}
        files = set((disk / "data" / "files").iterdir())

        # Into the reserve, and then to the last byte. The large file is spooled to disk as it arrives.
        for leaving, data in ((2**22, bakeoffs.run_text(2)), (0, bakeoffs.run_text(2)), (0, " " * 2**22)):
            fill(disk, leaving)
            with pytest.raises(httpx.HTTPStatusError) as refusal:
                visitor.upload(data.encode(), "evaluation", "b")
            assert "disk is full" in refusal.value.response.text
            answer = visitor.client.post(
                "/api/v1/bakeoffs/spring/entries/ws/news/closed/runs",
                data={"round": "evaluation", "automatic": "true"},
                files={"file": ("run.txt", data)},
                headers=bearer,
            )
            assert (answer.status_code, answer.json()["error"]["code"]) == (507, "disk_full")
            assert set((disk / "data" / "files").iterdir()) == files

        (disk / "ballast").unlink()
        assert "2 attempts left" in visitor.client.get(visitor.page).text
        receipt = visitor.upload(PRACTICE, "practice")
        wait_for(lambda: visitor.has_score(receipt), "the score")
    assert [run["state"] for run in site.ask("runs")] == ["scored"] * 2
