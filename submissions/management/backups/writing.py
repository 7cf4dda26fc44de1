"""Taking a backup while the site serves. Stored files never change, so they can be copied after the snapshot."""

import zipfile
from pathlib import Path
from typing import IO

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import Model
from django.utils import timezone

from scoring import Refusal
from submissions.management import database
from submissions.management.backups import choosing, layout
from submissions.models import Bakeoff, Job, StoredFile
from submissions.models.stored_file import note_damage


def write(stream: IO[bytes], scratch: Path, *, skip_lost: bool) -> layout.Description:
    """Nothing is migrated first, so a new release can back a site up before it upgrades it."""
    if Bakeoff._meta.db_table not in connection.introspection.table_names():
        raise Refusal("There is no site here to back up. Check BAKEOFF_DATA and DATABASE_URL.")
    database.refuse_unknown()
    snapshot = scratch / layout.DATABASE
    now = timezone.now()
    with choosing.engine().snapshot(snapshot):
        migrations = database.applied_migrations()
        in_use = _files_in_use()

    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as backup:
        with snapshot.open("rb") as source:
            snapshot_sha256 = _add(backup, layout.DATABASE, source)
        lost = set()
        for sha256 in sorted(in_use):
            if not _add_file(backup, sha256):
                lost.add(sha256)
                note_damage(sha256)
        if lost and not skip_lost:
            raise Refusal(
                f"The storage has lost or damaged {len(lost):,} of the site's files, such as {min(lost)}. "
                "`bakeoff-site files` names them, and repairs them with --repair-from. "
                "Or back the rest up with --skip-lost."
            )
        description = layout.Description(
            format=layout.FORMAT,
            release=layout.release(),
            written_at=now,
            engine=connection.display_name,
            migrations=migrations,
            database=snapshot_sha256,
            files=sorted(in_use - lost),
            lost_files=sorted(lost),
        )
        backup.writestr(layout.DESCRIPTION, description.model_dump_json(indent=1))
    return description


def _files_in_use() -> set[str]:
    columns: list[tuple[type[Model], str]] = [(Job, "arguments__sha256"), (Job, "result__sha256")]
    columns += [(model, "sha256") for model in apps.get_models() if issubclass(model, StoredFile)]
    tables = connection.introspection.table_names()
    hashes: set[str] = set()
    for model, column in columns:
        if model._meta.db_table in tables:  # A database that is not upgraded yet may lack it.
            hashes.update(model._default_manager.order_by().values_list(column, flat=True))
    return {sha256 for sha256 in hashes if sha256}


def _add_file(backup: zipfile.ZipFile, sha256: str) -> bool:
    """Says whether the storage had it intact."""
    try:
        source = default_storage.open(sha256)
    except FileNotFoundError:
        return False
    with source:
        return _add(backup, layout.file_path(sha256), source) == sha256


def _add(backup: zipfile.ZipFile, name: str, source: IO[bytes]) -> str:
    with backup.open(name, "w", force_zip64=True) as member:
        return layout.sha256_of(source, member)
