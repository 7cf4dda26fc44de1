"""Bringing the database up to this release."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from bakeoff_site.disk import locked
from scoring import Refusal
from submissions.domain.corrections import upgrade_queue, upgrading

MigrationName = tuple[str, str]  # The app, and the migration's name in it.

FIRST_MIGRATION = ("submissions", "0001_squashed_0009_initial")


@contextmanager
def _explaining_connection_errors() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        raise CommandError(f"The database cannot be used. Check DATABASE_URL.\n{error}") from error


@_explaining_connection_errors()
def migrate() -> None:
    """Create or upgrade the tables. The lock lets `serve` and `load` start at the same moment."""
    with locked(settings.DATA_DIR / ".migrate.lock"):
        call_command("migrate", verbosity=0, interactive=False)


def upgrade(say: Callable[[str], None]) -> None:
    """It only migrates. Rescoring is left to the background worker, so that the site is back at once."""
    migrate()
    _refuse_newer_scores()
    upgrade_queue.begin()
    if corpora := upgrading.outdated_corpora():
        say(
            f"Corpora to rescore for this release: {len(corpora):,}. The background worker does that while the "
            "site serves their old scores, and logs each."
        )


def _refuse_newer_scores() -> None:
    try:
        upgrading.refuse_newer()
    except Refusal as refusal:
        raise CommandError(refusal) from refusal


@_explaining_connection_errors()
def require_upgraded() -> None:
    refuse_unknown()
    executor = MigrationExecutor(connection)
    pending = executor.migration_plan(executor.loader.graph.leaf_nodes())
    if pending or (upgrading.outdated() and not upgrade_queue.has_begun()):
        raise CommandError("The database is not up to this release. Run `bakeoff-site upgrade` first.")
    _refuse_newer_scores()


def applied_migrations() -> list[MigrationName]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def known_migrations() -> set[MigrationName]:
    """Every name that a database of this release, or of an earlier one, can record."""
    on_disk = MigrationLoader(None).disk_migrations
    replaced = {name for migration in on_disk.values() for name in migration.replaces}
    return on_disk.keys() | replaced


def refuse_unknown() -> None:
    """Django would go on with a database that a later release has migrated, as if it were up to date."""
    applied = applied_migrations()
    refuse_unreleased(applied)
    if unknown := set(applied) - known_migrations():
        app, name = min(unknown)
        raise CommandError(
            f"The database is of a newer release than this one, or of another program: it has the migration "
            f"{app}.{name}. Upgrade Bakeoff on this machine, or check DATABASE_URL."
        )


def refuse_unreleased(applied: Iterable[MigrationName]) -> None:
    """Django would take a database with only some of the squashed migrations to be up to date."""
    squashed = set(MigrationLoader(None).disk_migrations[FIRST_MIGRATION].replaces)
    recorded = squashed.intersection(applied)
    if recorded and recorded != squashed:
        raise CommandError(
            "The database was made before Bakeoff 0.1.0, and this release cannot read it. "
            "Run `bakeoff-site migrate` on it with 0.1.0 first, or start with a new database."
        )
