"""The rows of a PostgreSQL site as text: a COPY block for each table, and a `setval` line for each sequence.

Release 0.1.0 stored all that pg_dump wrote, which has the same blocks and lines among its SQL. So one reader serves
both. It takes only the data, and no statement of a dump is ever run.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

from psycopg import Cursor, sql

from scoring import Refusal
from submissions.management.backups.layout import CHUNK_BYTES

END_OF_ROWS = b"\\.\n"  # No row looks like this, since COPY doubles every backslash.
NAME = r'(?:"(?:[^"]|"")+"|[^\s".,()]+)'
IN_SCHEMA = rf"(?:(?P<schema>{NAME})\.)?(?P<name>{NAME})"
ROWS = re.compile(rf"COPY {IN_SCHEMA} \((?P<columns>.+)\) FROM stdin;")
SEQUENCE = re.compile(rf"SELECT pg_catalog\.setval\('{IN_SCHEMA}', (?P<last>\d+), true\);")
ENCODING = re.compile(r"SET client_encoding = '(?P<encoding>\w+)';")


@dataclass(frozen=True)
class Rows:
    """Where a table's rows are in the dump."""

    columns: list[str]
    encoding: str
    start: int
    end: int


@dataclass
class Schema:
    tables: dict[str, Rows] = field(default_factory=dict)
    sequences: dict[str, int] = field(default_factory=dict)  # The last number that each has given out.


def write_rows(cursor: Cursor, table: str, columns: list[str], dump: IO[bytes]) -> None:
    target = _table_with_columns(table, columns)
    dump.write(sql.SQL("COPY {} FROM stdin;\n").format(target).as_bytes(cursor))
    with cursor.copy(sql.SQL("COPY {} TO STDOUT (ENCODING 'UTF8')").format(target)) as rows:
        dump.writelines(rows)
    dump.write(END_OF_ROWS)


def write_sequence(name: str, last: int, dump: IO[bytes]) -> None:
    dump.write(f"SELECT pg_catalog.setval('{name}', {last}, true);\n".encode())


def contents(dump: IO[bytes]) -> dict[str, Schema]:
    """By the schema's name, which only pg_dump gives."""
    schemas: dict[str, Schema] = {}
    encoding = "UTF8"
    for line in dump:
        statement = line.decode(errors="replace").removesuffix("\n")
        if found := ENCODING.fullmatch(statement):
            encoding = found["encoding"]
        elif found := ROWS.fullmatch(statement) or SEQUENCE.fullmatch(statement):
            schema = schemas.setdefault(_unquoted(found["schema"] or ""), Schema())
            name = _unquoted(found["name"])
            if found.re is SEQUENCE:
                schema.sequences[name] = int(found["last"])
            else:
                columns = [_unquoted(column) for column in re.findall(NAME, found["columns"])]
                start = dump.tell()
                schema.tables[name] = Rows(columns, encoding, start, _pass_rows(dump, name))
    return schemas


def load_rows(cursor: Cursor, table: str, rows: Rows, dump: IO[bytes]) -> None:
    target = _table_with_columns(table, rows.columns)
    with cursor.copy(sql.SQL("COPY {} FROM STDIN (ENCODING {})").format(target, rows.encoding)) as copy:
        for chunk in _chunks(dump, rows):
            copy.write(chunk)


def _chunks(dump: IO[bytes], rows: Rows) -> Iterator[bytes]:
    dump.seek(rows.start)
    while chunk := dump.read(min(CHUNK_BYTES, rows.end - dump.tell())):
        yield chunk


def _pass_rows(dump: IO[bytes], table: str) -> int:
    """Returns where they end."""
    if END_OF_ROWS not in dump:  # This reads up to that line.
        raise Refusal(f"The backup's database is cut short, in the table {table}.")
    return dump.tell() - len(END_OF_ROWS)


def _table_with_columns(table: str, columns: list[str]) -> sql.Composed:
    return sql.SQL("{} ({})").format(sql.Identifier(table), sql.SQL(", ").join(map(sql.Identifier, columns)))


def _unquoted(name: str) -> str:
    return name[1:-1].replace('""', '"') if name.startswith('"') else name
