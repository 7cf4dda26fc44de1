"""What release 0.1.0 wrote opens whole. A later release may add columns, tables and keys, and lose none."""

import base64
import hmac
import json
import subprocess
import time
import tomllib
import zipfile

import httpx
import pytest

from tests import needs
from tests.releases import moved
from tests.releases.sites import (
    RELEASE,
    assert_kept,
    assert_kept_when_rescored,
    query,
    refusal,
    released_backup,
    shown_by_the_release,
    succeed,
    unpack_released_site,
    without_additions,
)
from tests.system.servers import wait_for

PASSWORD = "a long enough phrase"
SECOND_FACTOR = "MADEUPSECRETMADEUPSECRETMADEUP22"
BAKEOFF = "/api/v1/bakeoffs/spring"
ENGINES = ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)]
# Django adds rows to these for each new model.
GROWING_MODELS = {"auth.permission", "contenttypes.contenttype"}


def survey_after(site, *commands):
    """Run the commands and then survey the site, all in one of its processes."""
    script = f"""
import io, sys
from django.core.management import call_command
sys.path.append({str(needs.ROOT)!r})
from tests.releases import survey
for command in {commands!r}:
    call_command(*command, stdout=io.StringIO())
survey.print_survey()
"""
    return json.loads(succeed(site, "shell", "--verbosity=0", "--command", script))


def assert_is_whole(today, shown):
    assert_kept(today["rows"], moved.rows(today["rows"], shown["rows"]))
    for part in ("files", "tables"):
        assert_kept(today[part], shown[part])
    for model in shown["rows"].keys() - GROWING_MODELS:
        assert today["rows"][model].keys() == shown["rows"][model].keys(), model


def one_time_code():
    """As an authenticator app makes it (RFC 6238)."""
    period = int(time.time() // 30).to_bytes(8)
    digest = hmac.digest(base64.b32decode(SECOND_FACTOR), period, "sha1")
    start = digest[-1] % 16
    number = int.from_bytes(digest[start : start + 4]) % 2**31
    return f"{number % 10**6:06}"


def client_of(site, **options):
    return httpx.Client(base_url=site.url, timeout=60, trust_env=False, **options)


def send_form(client, address, **fields):
    client.get(address)
    return client.post(address, data=fields | {"csrfmiddlewaretoken": client.cookies["csrftoken"]})


def is_signed_in(client):
    return client.get("/account/").status_code == 200


def assert_sign_in_works(site):
    with client_of(site) as browser:
        send_form(browser, "/accounts/login/", login="organizer@example.org", password=PASSWORD)
        assert not is_signed_in(browser)
        send_form(browser, "/accounts/2fa/authenticate/", code=one_time_code())
        assert is_signed_in(browser)


def assert_runs_are_scored(site, shown):
    """First the run that was waiting, and then a new one, which is sent with the released token."""
    with client_of(site, headers={"Authorization": f"Bearer {shown['token']}"}) as api:

        def score_of(number):
            return api.get(f"{BAKEOFF}/runs/{number}").raise_for_status().json()["score"]

        wait_for(lambda: score_of(shown["waiting_run"]), "the waiting run's score")
        wait_for(
            lambda: not query(site, "SELECT id FROM submissions_job WHERE kind = 'upgrade'"), "the upgrade"
        )
        for address, table in shown["tables_once_scored"].items():
            assert_kept_when_rescored(api.get(address).json(), table)

        receipt = api.post(
            f"{BAKEOFF}/entries/ws/news/closed/runs",
            data={"round": "post", "automatic": "true"},
            files={"file": ("run.txt", ("我们 喜欢 春天 。\n" * 30).encode())},
        )
        number = receipt.raise_for_status().json()["number"]
        assert number > shown["waiting_run"]
        assert wait_for(lambda: score_of(number), "a new run's score")["metrics"]["f1"] == 1


def schema(site):
    if address := site.environment.get("DATABASE_URL"):
        command = [needs.program("pg_dump"), "--schema-only", "--no-owner", address]
        dump = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        # The lines for psql itself hold a random key.
        return [line for line in dump.splitlines() if not line.startswith("\\")]
    return query(site, "SELECT type, name, sql FROM sqlite_master ORDER BY type, name")


def members(path):
    with zipfile.ZipFile(path) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_released_site_opens_whole(new_site, engine):
    site = unpack_released_site(new_site(engine), engine)
    shown = shown_by_the_release(engine)
    assert_is_whole(survey_after(site, ["migrate"]), shown)
    with site.serving():
        with client_of(site, cookies={"sessionid": shown["session"]}) as browser:
            assert is_signed_in(browser)
        assert_sign_in_works(site)
        assert_runs_are_scored(site, shown)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_released_database_migrates_to_the_schema_of_a_new_one(new_site, engine):
    released = unpack_released_site(new_site(engine), engine)
    fresh = new_site(engine)
    for site in (released, fresh):
        succeed(site, "migrate")
    if engine == "postgresql":
        # Loading a dump respells an index's condition, so the new database goes through a dump too.
        dump = "\n".join(schema(fresh))
        fresh = new_site(engine)
        psql = [needs.program("psql"), "--no-psqlrc", "--quiet", fresh.environment["DATABASE_URL"]]
        subprocess.run(psql, input=dump, text=True, check=True)
    assert schema(released) == schema(fresh)


@pytest.mark.slow
@pytest.mark.parametrize("engine", ENGINES)
def test_a_released_backup_restores_whole(new_site, engine):
    site = new_site(engine)
    shown = shown_by_the_release(engine)
    shown["rows"]["sessions.session"] = {}  # A backup leaves them out.
    restore = ["restore", str(released_backup(engine))]
    assert_is_whole(survey_after(site, restore, ["migrate", "--check"]), shown)
    with site.serving():
        assert_sign_in_works(site)
        assert_runs_are_scored(site, shown)
    assert "not empty" in refusal(site, *restore)


@pytest.mark.slow
@pytest.mark.parametrize("engine", ENGINES)
def test_a_released_site_can_be_backed_up_before_it_is_upgraded(new_site, engine, tmp_path):
    backup = str(tmp_path / "site.backup")
    succeed(unpack_released_site(new_site(engine), engine), "backup", backup)
    shown = shown_by_the_release(engine)
    shown["rows"]["sessions.session"] = {}
    assert_is_whole(survey_after(new_site(engine), ["restore", backup]), shown)


def test_a_released_archive_loads_whole(new_site, tmp_path):
    """An archive that is written from the loaded bakeoff says all that the released one does."""
    site = new_site("sqlite")
    shown = shown_by_the_release("sqlite")
    assert "Every figure equals the archive's." in succeed(site, "load", RELEASE / "archive.zip")
    today = survey_after(site, ["archive", "spring", str(tmp_path / "again.zip")])
    assert_kept_when_rescored(today["tables"], shown["tables"] | shown["tables_once_scored"])

    released = members(RELEASE / "archive.zip")
    again = members(tmp_path / "again.zip")
    files = {name: data for name, data in released.items() if name.startswith(("data/", "runs/"))}
    assert len(files) > 15
    assert_kept(again, files)
    manifest = tomllib.loads(again["bakeoff.toml"].decode())
    assert_kept(manifest, moved.manifest(manifest, tomllib.loads(released["bakeoff.toml"].decode())))

    records = json.loads(again["archive.json"])
    released_records = json.loads(released["archive.json"])
    for line in released_records.pop("log"):
        assert line in [without_additions(restored, line) for restored in records["log"]]
    del released_records["format"], released_records["written_at"]
    for team in released_records["teams"]:
        del team["members"]  # Accounts are not restored.
        for entry in team["entries"]:
            for run in entry["runs"]:
                if run["number"] == shown["waiting_run"]:
                    assert run.pop("score") is None
    assert_kept_when_rescored(records, moved.records(records, released_records))
