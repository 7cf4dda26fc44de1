"""Empty sites on either database, and the files that release 0.1.0 wrote."""

import sqlite3
import uuid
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
