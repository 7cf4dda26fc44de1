"""Restoring a backup. All is checked first; then come the files, the database and the migrations."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils.version import get_version_tuple

from scoring import Refusal
from submissions.domain.mail import restored
from submissions.domain.storage import custody
from submissions.management import database
from submissions.management.backups import choosing, engines, layout
from submissions.models import Bakeoff

DAMAGED = "This is not a whole backup: it is damaged, cut short, or another kind of file."
CACHE_COLUMNS = {"cache_key", "value", "expires"}


def restore(stream: IO[bytes], scratch: Path) -> tuple[layout.Description, int]:
    """Returns also how many mails it held back."""
    engine = choosing.engine()
    with _noticing_damage():
        backup = zipfile.ZipFile(stream)
        description = _describe(backup)
    _require_compatible(description)
    if not _is_in_place(description):
        database.refuse_unknown()
        _require_empty(engine)
        with _noticing_damage():
            _verify(backup, description)
        backup.extract(layout.DATABASE, scratch)
        with custody.warning_other_sites():
            for sha256 in description.files:
                _store(backup, sha256)
        _require_empty(engine)  # Someone may have signed up while the files were copied.
        engine.replace(scratch / layout.DATABASE, description)
    database.migrate()
    held_mail = restored.hold_back()
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE {engines.UNFINISHED}")
    return description, held_mail


@contextmanager
def _noticing_damage() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError):
        raise Refusal(DAMAGED) from None


def _describe(backup: zipfile.ZipFile) -> layout.Description:
    content = json.loads(backup.read(layout.DESCRIPTION))
    if content["format"] > layout.FORMAT:  # Asked first, since a later format may have other keys.
        raise _newer()
    return layout.Description.model_validate(content)


def _require_compatible(description: layout.Description) -> None:
    is_later = get_version_tuple(description.release) > get_version_tuple(layout.release())
    if is_later or not database.known_migrations().issuperset(description.migrations):
        raise _newer()
    database.refuse_unreleased(description.migrations)
    if description.engine != connection.display_name:
        raise Refusal(
            f"The backup is of a site on {description.engine}, and this site is on {connection.display_name}. "
            "To move a bakeoff, write its archive there with `bakeoff-site archive`, "
            "and read it here with `bakeoff-site load`."
        )


def _newer() -> Refusal:
    return Refusal(
        f"The backup is of a newer release than this one, {layout.release()}. Upgrade Bakeoff first."
    )


def _is_in_place(description: layout.Description) -> bool:
    """Whether an earlier restore of this backup got as far as the migrations."""
    if engines.UNFINISHED not in connection.introspection.table_names():
        return False
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT sha256 FROM {engines.UNFINISHED}")
        return (description.database,) in cursor.fetchall()


def _require_empty(engine: engines.Engine) -> None:
    """A site is empty if it has no account and no bakeoff. Any other table that would be lost must be empty too."""
    introspection = connection.introspection
    dependent = set(introspection.django_table_names()) - {User._meta.db_table, Bakeoff._meta.db_table}
    harmless = {*dependent, MigrationRecorder.Migration._meta.db_table, engines.UNFINISHED}
    with connection.cursor() as cursor:
        for table in sorted(engine.replaced_tables() - harmless):
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)} LIMIT 1")
            has_rows = bool(cursor.fetchall())
            is_cache = {column[0] for column in cursor.description} == CACHE_COLUMNS
            if has_rows and not is_cache:
                raise Refusal(
                    f"This site is not empty: its table {table} has rows. "
                    "A backup is restored into a new data folder or a new database."
                )


def _verify(backup: zipfile.ZipFile, description: layout.Description) -> None:
    expected = {layout.file_path(sha256): sha256 for sha256 in description.files}
    expected[layout.DATABASE] = description.database
    for name, sha256 in expected.items():
        with backup.open(name) as member:
            if layout.sha256_of(member) != sha256:
                raise Refusal(DAMAGED)


def _store(backup: zipfile.ZipFile, sha256: str) -> None:
    if default_storage.exists(sha256):
        with default_storage.open(sha256) as present:
            if layout.sha256_of(present) == sha256:
                return
        default_storage.delete(sha256)
    member = backup.getinfo(layout.file_path(sha256))
    with File(backup.open(member)) as file:
        file.size = member.file_size  # Otherwise it would be unpacked once more, to be measured.
        default_storage.save(sha256, file)
