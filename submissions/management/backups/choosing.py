from django.db import connection

from scoring import Refusal
from submissions.management.backups.engines import Engine, SQLite
from submissions.management.backups.postgresql import PostgreSQL


def engine() -> Engine:
    engines: dict[str, Engine] = {"SQLite": SQLite(), "PostgreSQL": PostgreSQL()}
    if connection.display_name not in engines:
        raise Refusal(
            f"Only SQLite and PostgreSQL have backups, and this site is on {connection.display_name}."
        )
    return engines[connection.display_name]
