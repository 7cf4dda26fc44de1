"""A backup of PostgreSQL restores whatever the programs, the roles and the rest of either database are."""

import hashlib
import io
import subprocess
import uuid
import zipfile

import pytest

from tests import needs
from tests.releases.sites import query, refusal, released_backup, succeed, unpack_released_site
from tests.system.backups.steps import described, rewritten

pytestmark = pytest.mark.slow

RELEASED = released_backup("postgresql")
AWKWARD = "tab\there \\. \\N\n\\.\nCOPY auth_user (id) FROM stdin;\r\n中文"
# None of it is the site's, and an ordinary role may neither make nor read it.
NEIGHBOURS = """
    CREATE EXTENSION file_fdw;
    CREATE SERVER elsewhere FOREIGN DATA WRAPPER file_fdw;
    CREATE FOREIGN TABLE public.remote (line text) SERVER elsewhere OPTIONS (filename 'absent');
    CREATE TABLE public.neighbour AS SELECT 1 AS number;
"""


def as_ordinary_role(site):
    """The site gets a role with a schema of its own, and odd settings. Returns a way to query as the superuser."""
    role = f"Role {uuid.uuid4().hex[:8]}"
    superuser = type(site)(site.folder, DATABASE_URL=site.environment["DATABASE_URL"])
    query(superuser, f'CREATE ROLE "{role}" LOGIN; CREATE SCHEMA AUTHORIZATION "{role}"; {NEIGHBOURS}')
    query(superuser, f'ALTER ROLE "{role}" SET extra_float_digits = -5')
    address = site.environment["DATABASE_URL"]
    site.environment["DATABASE_URL"] = address.replace("//bakeoff@", f"//{role.replace(' ', '%20')}@")
    return superuser


def with_dump(dump, path):
    """The released backup, with another snapshot."""
    relabelled = io.BytesIO(described(RELEASED, database=hashlib.sha256(dump).hexdigest()))
    path.write_bytes(rewritten(relabelled, lambda name, data: dump if name == "database" else data))
    return path


def released_dump():
    with zipfile.ZipFile(RELEASED) as packed:
        return packed.read("database")


def facts(site):
    scores = "SELECT id, float8send(value), created_at, md5(s::text) FROM submissions_score s ORDER BY id"
    return query(site, scores), query(site, "SELECT * FROM submissions_bakeoff")


def test_between_ordinary_roles_beside_other_tables_and_without_client_programs(new_site, tmp_path):
    old, new = new_site("postgresql"), new_site("postgresql")
    as_ordinary_role(old)
    superuser = as_ordinary_role(new)
    old.environment["PATH"] = new.environment["PATH"] = ""
    succeed(old, "restore", RELEASED)
    query(old, f"UPDATE submissions_bakeoff SET title = '{AWKWARD}'")
    query(old, "SELECT setval('submissions_run_id_seq', 500)")
    succeed(old, "backup", tmp_path / "site.backup")

    succeed(new, "migrate")
    succeed(new, "restore", tmp_path / "site.backup")
    assert facts(new) == facts(old)
    assert query(new, "SELECT title FROM submissions_bakeoff") == [(AWKWARD,)]
    assert query(new, "SELECT nextval('submissions_run_id_seq')") == [(501,)]
    assert query(superuser, "SELECT number FROM neighbour") == [(1,)]


def test_what_pg_dump_wrote_for_the_first_release_restores_on_any_server(new_site, tmp_path):
    old, new = unpack_released_site(new_site("postgresql"), "postgresql"), new_site("postgresql")
    query(old, NEIGHBOURS + 'ALTER SCHEMA public RENAME TO "Their.schema"')
    command = [needs.program("pg_dump"), "--no-owner", old.environment["DATABASE_URL"]]
    dump = subprocess.run(command, capture_output=True, check=True).stdout
    # A pg_dump that is newer than the server sets what the server does not know.
    dump = dump.replace(b"SET lock_timeout", b"SET a_later_timeout = 0;\nSET lock_timeout", 1)
    as_ordinary_role(new)
    succeed(new, "restore", with_dump(dump, tmp_path / "site.backup"))
    assert query(new, "SELECT count(*) FROM submissions_run") == [(13,)]


def test_a_dump_that_cannot_be_loaded_leaves_the_site_as_it_was(new_site, tmp_path):
    site = new_site("postgresql")
    succeed(site, "migrate")
    history = query(site, "SELECT * FROM django_migrations")
    dump = released_dump()
    runs = dump.index(b"\n", dump.index(b"COPY public.submissions_run ")) + 1
    faulty = {
        "invalid input syntax": dump[:runs] + b"x" + dump[runs:],
        "cut short": dump[:runs],
        "lacks the table submissions_run": dump.replace(
            b"COPY public.submissions_run ", b"COPY public.other "
        ),
        "each of the schemas": dump.replace(b"public.", b"one.") + dump.replace(b"public.", b"two."),
    }
    for cause, content in faulty.items():
        assert cause in refusal(site, "restore", with_dump(content, tmp_path / "bad"))
    assert query(site, "SELECT * FROM django_migrations") == history

    # Its SQL is not run.
    succeed(site, "restore", with_dump(dump + b"DELETE FROM public.submissions_note;\n", tmp_path / "good"))
    assert query(site, "SELECT id FROM submissions_note")
