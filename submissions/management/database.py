"""Bringing the database up to this release."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from bakeoff_site.disk import locked
from scoring import Refusal
from submissions.domain.corrections import rescoring


@contextmanager
def _naming_the_variable() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        raise CommandError(f"The database cannot be used. Check DATABASE_URL.\n{error}") from error


@_naming_the_variable()
def migrate() -> None:
    """Create or upgrade the tables. The lock lets `serve` and `load` start at the same moment."""
    with locked(settings.DATA_DIR / ".migrate.lock"):
        call_command("migrate", verbosity=0, interactive=False)


def upgrade(say: Callable[[str], None]) -> None:
    migrate()
    try:
        for edition in rescoring.upgrade_outdated():
            say(f"Rescored {edition} with the new scorer.")
    except Refusal as refusal:
        raise CommandError(refusal) from refusal


@_naming_the_variable()
def require_upgraded() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()) or rescoring.outdated():
        raise CommandError("The database is not up to this release. Run `bakeoff-site upgrade` first.")
