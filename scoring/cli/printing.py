"""Printing JSON, tables and notices, also where the output's encoding lacks characters, as cp1252 lacks Chinese."""

import codecs
import io
import json
import sys
from collections.abc import Sequence
from typing import Any

import click

ERRORS = "bakeoff-escape"
# The commands' own punctuation has plain forms. Any other character is escaped, so that names stay distinct.
PLAIN_FORMS = str.maketrans(
    {"–": "-", "—": "-", "−": "-", "“": '"', "”": '"', "‘": "'", "’": "'", "…": "...", "×": "x", "±": "+/-"}
)

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")


def _escape(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return lacking.translate(PLAIN_FORMS).encode("ascii", "backslashreplace").decode(), error.end


codecs.register_error(ERRORS, _escape)


def escape_what_they_lack() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=ERRORS)


def as_printed(text: str) -> str:
    return text.encode(_encoding(), ERRORS).decode(_encoding())


def is_utf8() -> bool:
    return _encoding() == "utf-8"


def _encoding() -> str:
    return codecs.lookup(getattr(sys.stdout, "encoding", None) or "utf-8").name


def print_json(content: Any) -> None:
    """Under another encoding it is ASCII, which is right whether it is read in that encoding or in UTF-8."""
    text = json.dumps(content, ensure_ascii=not is_utf8(), indent=2)
    click.echo(text.encode(errors="backslashreplace"))


def print_notices(name: str, notices: Sequence[str]) -> None:
    for notice in notices:
        click.echo(f"Notice for {name}: {notice}")


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Names to the left and figures to the right. No figure is ever cut to fit the terminal."""
    from rich.cells import cell_len

    rows = [list(map(as_printed, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for number, row in enumerate(rows):
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [row[0] + gaps[0], *(gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True))]
        click.secho("  ".join(cells), bold=number == 0)


def printable(log: str) -> str:
    """No control character that a scorer prints reaches the terminal."""
    return "".join(char for char in log if char.isprintable() or char in "\n\t")
