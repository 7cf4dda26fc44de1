"""A snapshot of PostgreSQL holds only rows, and a restore makes the tables by the migrations that made them before.

So nothing in it depends on a client program, a server's version, a role, a schema, or what else the database holds.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper

from scoring import Refusal
from submissions.management import database
from submissions.management.backups import dumps, schemas
from submissions.management.backups.engines import SESSIONS, UNFINISHED, Engine, mark_unfinished
from submissions.management.backups.layout import Description
from submissions.models import Bakeoff
from submissions.models.caching import triggers

# Whatever the server or the role has set, values are written exactly, and a large table may take its time.
SETTINGS = {
    "DateStyle": "ISO",
    "IntervalStyle": "postgres",
    "extra_float_digits": "3",
    "statement_timeout": "0",
    "idle_in_transaction_session_timeout": "0",
}


class PostgreSQL(Engine):
    @contextmanager
    def snapshot(self, path: Path) -> Iterator[None]:
        applied = database.applied_migrations()
        tables = schemas.columns_by_table(applied)
        with transaction.atomic(), connection.cursor() as cursor, connection.wrap_database_errors:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            _apply_settings(cursor)
            cursor.execute(f"LOCK {_listed(tables)} IN ACCESS SHARE MODE")  # It holds up only migrations.
            if database.applied_migrations() != applied:
                raise Refusal("The site is being upgraded. Back it up when that is over.")
            with path.open("wb") as dump:
                for table, columns in tables.items():
                    if table != SESSIONS:
                        dumps.write_rows(cursor.cursor, table, columns, dump)
                for sequence, _table, _column in _sequences(cursor, tables):
                    cursor.execute("SELECT pg_sequence_last_value(%s::regclass)", [_listed([sequence])])
                    if last := cursor.fetchone()[0]:
                        dumps.write_sequence(sequence, last, dump)
            yield

    def replaced_tables(self) -> set[str]:
        of_site = {
            *schemas.columns_by_table(database.applied_migrations()),
            schemas.SIGN_IN_LIMITS,
            UNFINISHED,
        }
        return of_site.intersection(connection.introspection.table_names())

    def replace(self, path: Path, description: Description) -> None:
        tables = schemas.columns_by_table(description.migrations)
        with transaction.atomic(), connection.cursor() as cursor, connection.wrap_database_errors:
            _apply_settings(cursor)
            if replaced := self.replaced_tables():
                triggers.remove()
                cursor.execute(f"DROP TABLE {_listed(replaced)}")
            schemas.create(description.migrations)
            cursor.execute(mark_unfinished(description.database))
            cursor.execute(f"TRUNCATE {_listed(tables)}")
            with path.open("rb") as dump:
                dumped = _site_among(dumps.contents(dump), cursor)
                # Django's foreign keys are checked at the commit, so the tables may come in any order.
                for table in sorted(tables.keys() - {SESSIONS}):
                    if table not in dumped.tables:
                        raise Refusal(f"The backup's database lacks the table {table}.")
                    dumps.load_rows(cursor.cursor, table, dumped.tables[table], dump)
            _continue_sequences(cursor, tables, dumped)


def _apply_settings(cursor: CursorWrapper) -> None:
    for name, value in SETTINGS.items():
        cursor.execute(f"SET LOCAL {name} = {value}")


def _site_among(dumped: dict[str, dumps.Schema], cursor: CursorWrapper) -> dumps.Schema:
    """Release 0.1.0 dumped every schema of the database, and several sites may have shared it."""
    sites = {name: schema for name, schema in dumped.items() if Bakeoff._meta.db_table in schema.tables}
    if len(sites) <= 1:
        return next(iter(sites.values()), dumps.Schema())
    cursor.execute("SELECT current_schema()")
    [here] = cursor.fetchone()
    if here not in sites:
        raise Refusal(
            f"The backup holds a site in each of the schemas {', '.join(sites)}. "
            "Restore it into a schema that is named as the one that you want."
        )
    return sites[here]


def _continue_sequences(cursor: CursorWrapper, tables: Collection[str], dumped: dumps.Schema) -> None:
    """No number is given out twice, not even that of a row which was deleted."""
    for sequence, table, column in _sequences(cursor, tables):
        cursor.execute(f"SELECT max({_listed([column])}) FROM {_listed([table])}")
        last = max(cursor.fetchone()[0] or 0, dumped.sequences.get(sequence, 0))
        if last:
            cursor.execute("SELECT setval(%s, %s)", [_listed([sequence]), last])


def _sequences(cursor: CursorWrapper, tables: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """Each with its table and its column."""
    for table in tables:
        for sequence in connection.introspection.get_sequences(cursor, table):
            yield sequence["name"], table, sequence["column"]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, names))
