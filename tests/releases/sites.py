"""Empty sites on either database, and the files that release 0.1.0 wrote."""

import gzip
import json
import re
import sqlite3
import subprocess
import uuid
import zipfile
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from tests import needs
from tests.system.servers import Site

RELEASE = Path(__file__).with_name("0.1.0")


@pytest.fixture
def new_site(request, tmp_path):
    def new_site(engine):
        name = f"site_{uuid.uuid4().hex}"
        variables = {"BAKEOFF_SCORING_SECONDS": "12"}  # The scheduler then sweeps every second.
        (tmp_path / name).mkdir()
        if engine == "postgresql":
            needs.program("pg_dump")
            server = request.getfixturevalue("postgresql")
            with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            variables["DATABASE_URL"] = f"{server}/{name}"
        return Site(tmp_path / name, **variables)

    return new_site


def released_backup(engine):
    return RELEASE / f"backup-{engine}.zip"


def shown_by_the_release(engine):
    return json.loads(gzip.decompress((RELEASE / f"shown-{engine}.json.gz").read_bytes()))


def unpack_released_site(site, engine):
    with zipfile.ZipFile(RELEASE / f"site-{engine}.zip") as packed:
        packed.extractall(site.folder)
    if engine == "postgresql":
        psql = [
            needs.program("psql"),
            "--no-psqlrc",
            "--quiet",
            "--set=ON_ERROR_STOP=1",
            "--file=database.sql",
        ]
        subprocess.run([*psql, site.environment["DATABASE_URL"]], cwd=site.folder, check=True)
    return site


def without_additions(today, recorded):
    """Today's value, less the keys that the recorded one lacks, at any depth."""
    if isinstance(today, dict) and isinstance(recorded, dict):
        return {key: without_additions(today[key], recorded[key]) for key in recorded if key in today}
    if isinstance(today, list) and isinstance(recorded, list) and len(today) == len(recorded):
        return list(map(without_additions, today, recorded))
    return today


def assert_kept(today, recorded):
    assert without_additions(today, recorded) == recorded


def assert_kept_when_rescored(today, recorded):
    """A signature names the scorer's version, and that of a classification no longer hashes the ids."""

    def unsigned(value):
        text = re.sub(r"\|version:\d+", "", json.dumps(value))
        return json.loads(re.sub(r'("label\|[^"]*truth:)\w+', r"\1", text))

    assert_kept(unsigned(today), unsigned(recorded))


def succeed(site, *arguments):
    result = site.run(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def refusal(site, *arguments):
    result = site.run(*arguments)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return result.stderr


def query(site, sql):
    if address := site.environment.get("DATABASE_URL"):
        connection = psycopg.connect(address, autocommit=True)
    else:
        connection = sqlite3.connect(site.folder / "data" / "bakeoff.sqlite3", isolation_level=None)
    with closing(connection):
        cursor = connection.execute(sql)
        return cursor.description and cursor.fetchall()
