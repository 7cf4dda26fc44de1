from typing import Any

from django.core.management.commands import migrate

from submissions.management import database


class Command(migrate.Command):
    """Django's own command, after a check that the migrations can start from this database."""

    def handle(self, *args: Any, **options: Any) -> None:
        database.refuse_unknown()
        super().handle(*args, **options)
