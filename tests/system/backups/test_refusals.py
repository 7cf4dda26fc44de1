"""A backup or a restore that cannot be finished loses nothing."""

import hashlib
import signal
import zipfile
from pathlib import Path

import pytest

from tests.releases.sites import query, refusal, released_backup, succeed
from tests.system.backups.steps import ENGINES, both_engines, described, rewritten, stored

pytestmark = pytest.mark.slow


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
        ("newer release", described(good, format=3, files="of another shape")),
        ("newer release", described(good, release="999.0")),
        ("newer release", described(good, migrations=[["submissions", "9999_later"]])),
        ("made before Bakeoff 0.1.0", described(good, migrations=[["submissions", "0001_initial"]])),
        ("bakeoff-site archive", released_backup(other_engine).read_bytes()),
    ]
    messages = restore_refusals(site, [content for _, content in cases], tmp_path)
    for (reason, _), message in zip(cases, messages, strict=True):
        assert reason in message
    if engine == "sqlite":  # There the whole file is replaced.
        query(site, "CREATE TABLE of_another_program AS SELECT 1 AS number")
        assert "its table of_another_program has rows" in refusal(site, "restore", good)
    assert stored(site) == {}
    assert query(site, "SELECT * FROM django_migrations") == history

    query(site, "DROP TABLE IF EXISTS of_another_program")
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
    message = refusal(site, "backup", backup)
    assert "lost or damaged 2 of" in message
    assert "--repair-from" in message
    assert [path.read_text() for path in backup.parent.iterdir()] == ["earlier"]
    assert {path.name for path in (lost.parent / "damaged").iterdir()} == {lost.name, damaged.name}

    assert lost.name in succeed(site, "backup", backup, "--skip-lost")
    new = new_site("sqlite")
    assert damaged.name in succeed(new, "restore", backup)
    assert set(stored(new)) == {path.name for path in intact}


def test_a_database_from_before_the_first_release_is_not_backed_up(new_site, tmp_path):
    site = new_site("sqlite")
    succeed(site, "migrate")
    query(site, "DELETE FROM django_migrations WHERE app = 'submissions' AND name != '0001_initial'")
    assert "made before Bakeoff 0.1.0" in refusal(site, "backup", tmp_path / "site.backup")


def test_a_database_of_a_later_release_is_neither_backed_up_nor_migrated(new_site, tmp_path):
    site = new_site("sqlite")
    succeed(site, "migrate")
    query(site, "INSERT INTO django_migrations (app, name, applied) VALUES ('submissions', '9999_later', 0)")
    assert "newer release" in refusal(site, "backup", tmp_path / "site.backup")
    assert "newer release" in refusal(site, "serve")
