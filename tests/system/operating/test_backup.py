"""Backups, tested by restoring them, and an archive that changes databases."""

import hashlib
import io
import json
import os
import signal
import stat
import subprocess
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from tests import bakeoffs, needs
from tests.releases import sites
from tests.releases.sites import query, refusal, released_backup, succeed
from tests.system.servers import wait_for
from tests.system.visitor import Visitor

RESULTS = "/api/v1/bakeoffs/spring/results/ws/news/closed"
RIVALS = [{"team": f"Rival {wrong}", "text": bakeoffs.run_text(wrong)} for wrong in (5, 40)]
ENGINES = ["sqlite", "postgresql"]
both_engines = pytest.mark.parametrize("engine", ENGINES)
pytestmark = pytest.mark.slow
new_site = sites.new_site


@pytest.fixture
def finished(tmp_path):
    return bakeoffs.write_manifest(tmp_path / "spring", start=bakeoffs.started_days_ago(60), runs=RIVALS)


def piped(site, *arguments, **streams):
    return subprocess.run(
        [site.command, *arguments], env=site.environment, timeout=300, check=True, **streams
    )


def stored(site):
    return {path.name: path for path in (site.folder / "data" / "files").glob("*")}


def standings(site, round="evaluation"):
    return httpx.get(site.url + RESULTS, params={"round": round}, trust_env=False).json()["runs"]


def rewritten(backup, change):
    """A sound zip, whose members have gone through `change`."""
    data = io.BytesIO()
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(data, "w") as new:
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(name, content)
    return data.getvalue()


def described(backup, **keys):
    return rewritten(
        backup, lambda name, data: json.dumps(json.loads(data) | keys) if name == "backup.json" else data
    )


def restore_refusals(site, backups, folder):
    """The message with which each backup is refused. One process tries them all, since a start takes a second."""
    paths = [str(folder / f"{number}.backup") for number in range(len(backups))]
    for path, content in zip(paths, backups, strict=True):
        Path(path).write_bytes(content)
    script = f"""
from django.core.management import CommandError, call_command
for path in {paths!r}:
    try:
        call_command("restore", path)
    except CommandError as error:
        print(error)
"""
    return succeed(site, "shell", "--verbosity=0", "--command", script).splitlines()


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


@both_engines
def test_a_refused_restore_changes_nothing(new_site, engine, tmp_path):
    site = new_site(engine)
    good = released_backup(engine)
    succeed(site, "migrate")
    history = query(site, "SELECT * FROM django_migrations")
    whole = good.read_bytes()
    [other_engine] = set(ENGINES) - {engine}
    with zipfile.ZipFile(good) as packed:
        last_file = packed.namelist()[-2]
    cases = [
        ("not a whole backup", b""),
        ("not a whole backup", whole[:-30]),
        ("not a whole backup", whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:]),
        (
            "not a whole backup",
            rewritten(good, lambda name, data: data + b" " if name == last_file else data),
        ),
        ("not a whole backup", rewritten(good, lambda name, data: None if name == last_file else data)),
        ("newer release", described(good, format=2, files="of another shape")),
        ("newer release", described(good, release="999.0")),
        ("newer release", described(good, migrations=[["submissions", "9999_later"]])),
        ("made before Bakeoff 0.1.0", described(good, migrations=[["submissions", "0001_initial"]])),
        ("bakeoff-site archive", released_backup(other_engine).read_bytes()),
    ]
    messages = restore_refusals(site, [content for _, content in cases], tmp_path)
    for (reason, _), message in zip(cases, messages, strict=True):
        assert reason in message
    query(site, "CREATE TABLE of_another_program AS SELECT 1 AS number")
    assert "its table of_another_program has rows" in refusal(site, "restore", good)
    assert stored(site) == {}
    assert query(site, "SELECT * FROM django_migrations") == history

    query(site, "DROP TABLE of_another_program")
    query(site, "CREATE TABLE a_cache AS SELECT 'key' AS cache_key, 'x' AS value, 0 AS expires")
    succeed(site, "restore", good)


@both_engines
def test_a_restore_that_was_killed_at_any_step_can_be_repeated(new_site, engine):
    site = new_site(engine)
    backup = released_backup(engine)
    script = """
import os, signal
from django.core.management import call_command
from submissions.management.backups import reading
step = reading.{step}
def die(*arguments):
    {first}
    os.kill(os.getpid(), signal.SIGKILL)
reading.{step} = die
call_command("restore", "{backup}")
"""
    moments = [("_store", "step(*arguments)"), ("database.migrate", "pass"), ("database.migrate", "step()")]
    for step, first in moments:
        result = site.run(
            "shell", "-c", f"exec({script.format(step=step, first=first, backup=backup)!r}, {{}})"
        )
        assert result.returncode == -signal.SIGKILL, result.stderr
        if step == "_store":
            [half] = stored(site).values()
            half.write_bytes(b"half")
    succeed(site, "restore", backup)
    succeed(site, "migrate", "--check")
    assert query(site, "SELECT count(*) FROM submissions_run") == [(13,)]
    assert hashlib.sha256(half.read_bytes()).hexdigest() == half.name
    assert list((site.folder / "data").glob(".restore-*")) == []


def test_a_dump_that_postgresql_rejects_leaves_the_site_as_it_was(new_site, tmp_path):
    site = new_site("postgresql")
    good = released_backup("postgresql")
    succeed(site, "migrate")
    with zipfile.ZipFile(good) as packed:
        dump = packed.read("database") + b"SELECT 1 / 0;\n"
    relabelled = io.BytesIO(described(good, database=hashlib.sha256(dump).hexdigest()))
    (tmp_path / "bad").write_bytes(
        rewritten(relabelled, lambda name, data: dump if name == "database" else data)
    )
    assert "division by zero" in refusal(site, "restore", tmp_path / "bad")
    assert query(site, "SELECT count(*) FROM submissions_run") == [(0,)]
    succeed(site, "restore", good)


def test_the_password_of_postgresql_stays_off_command_lines(new_site, tmp_path):
    site = new_site("postgresql")
    calls = tmp_path / "calls"
    site.environment["DATABASE_URL"] = site.environment["DATABASE_URL"].replace("@", ":sesame@")
    for name in ("pg_dump", "psql"):
        script = f'#!/bin/sh\necho "{name} $PGPASSWORD $*" >> {calls}\nexec {needs.program(name)} "$@"\n'
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o700)
    site.environment["PATH"] = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    succeed(site, "restore", released_backup("postgresql"))
    succeed(site, "backup", tmp_path / "site.backup")
    lines = [line.split(" ", 2) for line in calls.read_text().splitlines()]
    assert {(name, password, "sesame" in rest) for name, password, rest in lines} == {
        ("psql", "sesame", False),
        ("pg_dump", "sesame", False),
    }
    site.environment["PATH"] = ""
    assert "pg_dump is not installed" in refusal(site, "backup", tmp_path / "site.backup")


def test_a_backup_that_fails_leaves_the_earlier_one(new_site, tmp_path):
    site = new_site("sqlite")
    backup = tmp_path / "backups" / "site.backup"
    assert "in a folder that exists" in refusal(site, "backup", backup)
    backup.parent.mkdir()
    backup.write_text("earlier")
    assert "no site here" in refusal(site, "backup", backup)
    succeed(site, "restore", released_backup("sqlite"))
    lost, damaged, *intact = stored(site).values()
    lost.unlink()
    damaged.write_text("rot")
    assert "lost or damaged 2 of" in refusal(site, "backup", backup)
    assert [path.read_text() for path in backup.parent.iterdir()] == ["earlier"]

    assert lost.name in succeed(site, "backup", backup, "--skip-lost")
    new = new_site("sqlite")
    assert damaged.name in succeed(new, "restore", backup)
    assert set(stored(new)) == {path.name for path in intact}


def test_a_database_from_before_the_first_release_is_not_backed_up(new_site, tmp_path):
    site = new_site("sqlite")
    succeed(site, "migrate")
    query(site, "DELETE FROM django_migrations WHERE app = 'submissions' AND name != '0001_initial'")
    assert "made before Bakeoff 0.1.0" in refusal(site, "backup", tmp_path / "site.backup")


def test_an_archive_moves_a_bakeoff_from_sqlite_to_postgresql(new_site, tmp_path):
    old = sites.unpack_released_site(new_site("sqlite"), "sqlite")
    new = new_site("postgresql")
    shown = sites.shown_by_the_release("sqlite")
    succeed(old, "archive", "spring", tmp_path / "spring.zip")
    assert "Every figure equals the archive's." in succeed(new, "load", tmp_path / "spring.zip")
    with new.serving():
        newcomer = Visitor(new.url, "spring", "label/reviews/closed", name="Birch")
        for address, table in (shown["tables"] | shown["tables_once_scored"]).items():
            sites.assert_kept_when_rescored(newcomer.client.get(address).json(), table)
        receipt = newcomer.upload(b"id,label\n1,yes\n2,no\n3,no\n4,no\n", "post")
        wait_for(lambda: newcomer.has_score(receipt), "a new run's score")
