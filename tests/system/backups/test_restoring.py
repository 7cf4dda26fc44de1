"""Backups, tested by restoring them."""

import hashlib
import signal
import stat
import subprocess
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests import bakeoffs
from tests.releases.sites import query, refusal, released_backup, succeed
from tests.system.backups.steps import both_engines, stored
from tests.system.servers import free_port, wait_for
from tests.system.visitor import Visitor

RESULTS = "/api/v1/bakeoffs/spring/results/ws/news/closed"
RIVALS = [{"team": f"Rival {wrong}", "text": bakeoffs.run_text(wrong)} for wrong in (5, 40)]
pytestmark = pytest.mark.slow


@pytest.fixture
def finished(tmp_path):
    return bakeoffs.write_manifest(tmp_path / "spring", start=bakeoffs.started_days_ago(60), runs=RIVALS)


def piped(site, *arguments, **streams):
    return subprocess.run(
        [site.command, *arguments], env=site.environment, timeout=300, check=True, **streams
    )


def standings(site, round="evaluation"):
    return httpx.get(site.url + RESULTS, params={"round": round}, trust_env=False).json()["runs"]


@both_engines
def test_a_restored_site_is_the_same_and_scores_the_run_that_was_waiting(
    new_site, engine, finished, tmp_path
):
    old, new = new_site(engine), new_site(engine)
    backup = tmp_path / "site.backup"
    old.load(finished)
    with old.serving():
        visitor = Visitor(old.url, "spring", "ws/news/closed")
        token = visitor.token()
        session = visitor.client.cookies["sessionid"]
        first = visitor.upload(bakeoffs.run_text(20).encode(), "post")
        wait_for(lambda: visitor.has_score(first), "the score")
        before = standings(old), standings(old, "post")
        workers = [process for process in old.descendants() if "worker" in process.cmdline()]
        for worker in workers:
            worker.send_signal(signal.SIGSTOP)
        try:
            waiting = visitor.upload(bakeoffs.run_text(30).encode(), "post", "b")
            assert "Backed up" in succeed(old, "backup", backup)
            assert not visitor.has_score(waiting)
        finally:
            for worker in workers:
                worker.send_signal(signal.SIGCONT)

    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    with zipfile.ZipFile(backup) as packed:
        content = b"".join(map(packed.read, packed.namelist()))
    assert b"alder@example.org" in content
    assert session.encode() not in content
    assert (old.folder / "data" / "secret-key").read_bytes() not in content

    succeed(new, "migrate")
    assert "Restored" in succeed(new, "restore", backup)
    with new.serving():
        visitor.client = httpx.Client(base_url=new.url, follow_redirects=True, timeout=60, trust_env=False)
        me = visitor.client.get("/api/v1/me", headers={"Authorization": f"Bearer {token}"})
        assert me.json()["teams"] == {"spring": "Alder"}
        page = visitor.send("/accounts/login/", login="alder@example.org", password="a long enough phrase")
        assert "Sign out" in page.text
        wait_for(lambda: visitor.has_score(waiting.raw_path.decode()), "the waiting run's score")
        assert query(new, "SELECT DISTINCT state FROM submissions_run") == [("scored",)]
        assert len(before[0]) == 2
        assert standings(new) == before[0]
        assert standings(new, "post")[0]["metrics"] == before[1][0]["metrics"]
        for receipt, wrong in ((first, 20), (waiting, 30)):
            file = visitor.client.get(f"/b/spring/runs/{receipt.params['receipt']}/file")
            assert file.content == bakeoffs.run_text(wrong).encode()
        fresh = visitor.upload(bakeoffs.DEVELOPMENT.encode(), "practice")
        wait_for(lambda: visitor.has_score(fresh), "a new run's score")


@both_engines
def test_a_backup_during_uploads_has_the_file_of_every_run_and_no_other(new_site, engine, tmp_path):
    old, new = new_site(engine), new_site(engine)
    backup = tmp_path / "site.backup"
    old.environment["BAKEOFF_UPLOAD_RATE"] = "1000"
    quota = "\n[quotas.evaluation]\ntotal = 1000\n"
    old.load(bakeoffs.write_manifest(tmp_path / "spring", start=bakeoffs.started_days_ago(25), more=quota))
    data = set(stored(old))
    done = threading.Event()
    with old.serving(), ThreadPoolExecutor(1) as pool:
        visitor = Visitor(old.url, "spring", "ws/news/closed")

        def keep_uploading():
            for number in range(1000):
                visitor.upload(
                    bakeoffs.run_text().encode().replace(b" ", b" " * (number + 2), 1), "evaluation"
                )
                if done.is_set():
                    return

        uploads = pool.submit(keep_uploading)
        try:
            wait_for(lambda: query(old, "SELECT id FROM submissions_run"), "an upload")
            succeed(old, "backup", backup)
        finally:
            done.set()
        uploads.result()
    succeed(new, "restore", backup)
    runs = {sha256 for (sha256,) in query(new, "SELECT sha256 FROM submissions_run")}
    assert runs
    assert set(stored(new)) == data | runs


@both_engines
def test_through_pipes_with_the_files_of_jobs_and_a_later_migration(new_site, engine, finished):
    old, new = new_site(engine), new_site(engine)
    old.load(finished)
    jobs = """
from scoring import File
from submissions import tasks
from submissions.domain.background import jobs
from submissions.models import Bakeoff
from submissions.models.stored_file import store
jobs.start("import", None, None, **store(File("waiting.zip", b"not read yet")))
tasks.run_job(jobs.start("export", Bakeoff.objects.get(), None, export="archive", site="http://site").pk)
"""
    files = len(stored(old))
    succeed(old, "shell", "-c", jobs)
    assert len(stored(old)) == files + 2
    succeed(old, "migrate", "mfa", "zero")

    backup = piped(old, "backup", "-", stdout=subprocess.PIPE).stdout
    piped(new, "restore", "-", input=backup)
    assert {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in stored(new).items()} == {
        name: name for name in stored(old)
    }
    succeed(new, "migrate", "--check")
    assert query(new, "SELECT count(*) FROM mfa_authenticator") == [(0,)]
    assert "not empty" in refusal(new, "restore", released_backup(engine))


def test_redirected_to_a_file_and_from_it(new_site, finished, tmp_path):
    old, new = new_site("sqlite"), new_site("sqlite")
    backup = tmp_path / "site.backup"
    old.load(finished)
    backup.touch(0o644)
    with backup.open("ab") as output:
        piped(old, "backup", "-", stdout=output)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    with backup.open("rb") as source:
        piped(new, "restore", "-", stdin=source)
    assert set(stored(new)) == set(stored(old))


def test_mail_that_may_have_gone_out_since_the_backup_is_held_back(new_site, finished, tmp_path):
    old, new = new_site("sqlite"), new_site("sqlite")
    for site in (old, new):
        site.environment["EMAIL_URL"] = f"smtp://127.0.0.1:{free_port()}"
    old.load(finished)
    script = """
from submissions.domain.accounts import bootstrap
from submissions.domain.mail import outbox
from submissions.models import Membership, RoundMail, Team
team = Team.objects.first()
user = bootstrap.ensure_account("ann@example.org", None)
Membership.objects.create(team=team, bakeoff=team.bakeoff, user=user)
RoundMail.objects.all().delete()
outbox.enqueue([user.email], "Unsent", "Text", team.bakeoff)
"""
    succeed(old, "shell", "-c", script)
    succeed(old, "backup", tmp_path / "site.backup")
    assert "Held back 2 mails" in succeed(
        new, "restore", tmp_path / "site.backup"
    )  # The other has the scores.
    script = """
from submissions.domain.mail import outbox, scheduled
from submissions.models import Bakeoff
scheduled.sweep()
print(outbox.unsent().count(), outbox.try_again(outbox.failed(Bakeoff.objects.get())), outbox.unsent().count())
"""
    assert succeed(new, "shell", "-v0", "-c", script).split() == ["0", "2", "2"]


def test_a_restore_into_used_storage_warns_the_site_that_has_it(new_site, finished, tmp_path):
    """That site's scheduler would otherwise delete the restored files, if this one is not started for a day."""
    old, new = new_site("sqlite"), new_site("sqlite")
    old.load(finished)
    succeed(old, "backup", tmp_path / "site.backup")
    token = new.folder / "data" / "files" / "custody" / "token"
    token.parent.mkdir(parents=True)
    token.write_text("theirs")
    succeed(new, "restore", tmp_path / "site.backup")
    assert token.read_text() != "theirs"
