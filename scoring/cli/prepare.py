"""The commands that prepare data."""

from pathlib import Path

import click

from scoring import File
from scoring.cli import options, output
from scoring.formats.text import codec_name
from scoring.tasks import AnyTask
from scoring.tasks.base import spell_statistics


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--to",
    "target",
    required=True,
    type=click.Choice(["ws", "ner", "pos", "spans", "input"], case_sensitive=False),
    help="Segmented text, two-column entity tags or parts of speech, JSON Lines spans, or the input that teams get.",
)
@click.option(
    "--task", metavar="TASK", help="With --to input: ws for XML, pos for CoNLL-U and ner for ACE by default."
)
@options.encoding
@click.option(
    "--to-encoding", default="utf-8", metavar="NAME", help="The encoding to write, by default UTF-8."
)
def convert(
    files: tuple[Path, ...], target: str, task: str | None, encoding: str | None, to_encoding: str
) -> None:
    """Print a corpus in another format.

    FILE is the bakeoff's XML, CoNLL-U, tagged text, an ACE .sgm file with its .apf.xml beside it, or a folder
    of ACE files.
    """
    from scoring.conversion import Converter

    converter = Converter(target, task, encoding, codec_name(to_encoding))
    click.echo(converter.convert(files), nl=False)
    for notice in converter.notices:
        click.echo(f"Notice: {notice}", err=True)


@click.command()
@options.task
@click.argument("file")
@click.option("--training", metavar="FILE", help="Training data, for the OOV rate and the shared sentences.")
@options.encoding
@options.as_json
def stats(task: AnyTask, file: str, training: str | None, encoding: str | None, as_json: bool) -> None:
    """Count a corpus's sentences, words and entities."""
    known = File.read(training).decode(encoding) if training else None
    statistics = task.statistics(File.read(file).decode(encoding), known)
    if as_json:
        output.print_json(statistics)
    else:
        output.print_table([("Statistic", "Value"), *spell_statistics(statistics.items())])
