"""How `bakeoff stats` shows a file: its fields with their roles, and what teams would get of it."""

import click

from scoring import Refusal, Scorer
from scoring.reading import NEW_IDS, Reading, first_lines
from scoring.refusal import quote
from scoring.tasks.base import InputFile

CELL_CHARACTERS = 40
ROLE_WORDS = {"release": "released"}


def print_fields(reading: Reading) -> None:
    from rich.cells import cell_len, set_cell_size

    roles = [", ".join(ROLE_WORDS.get(role, role) for role in field.roles) for field in reading.fields]
    rows = [
        [field.name for field in reading.fields],
        [f"({role or 'unused'})" for role in roles],
        *reading.rows,
    ]
    width = CELL_CHARACTERS if len(reading.fields) > 1 else 2 * CELL_CHARACTERS
    cells = [[_shown(cell, width) for cell in row] for row in rows]
    widths = [
        max(cell_len(row[place]) for row in cells if place < len(row)) for place in range(len(cells[0]))
    ]
    click.echo(f"Read as: {reading.layout}\n")
    for number, row in enumerate(cells):
        click.secho("  ".join(map(set_cell_size, row, widths)).rstrip(), bold=number == 0)
    click.echo()


def print_answers(scorer: Scorer) -> None:
    if scorer.answer_set and scorer.task.answer_kind:
        names = ", ".join(_shown(name, CELL_CHARACTERS) for name in scorer.answer_set)
        click.echo(f"\nSet of answers: {names}")


def print_input(scorer: Scorer) -> None:
    if scorer.task.input_file == InputFile.REQUIRED and not scorer.has_source:
        return
    try:
        release = scorer.release
    except Refusal as refusal:
        click.echo(f"\nNo input can be made yet. {refusal.cause}")
        return
    click.echo("\nTeams get:")
    for line in first_lines(release.input):
        click.echo("  " + "\t".join(_shown(cell, len(cell)) for cell in line.split("\t")))
    if release.keys:
        click.echo(NEW_IDS)
    for warning in release.warnings:
        click.echo(f"Warning: {warning}")


def _shown(text: str, width: int) -> str:
    """No control character of a file reaches the terminal."""
    return quote(" ".join(text.split()), width)[1:-1]
