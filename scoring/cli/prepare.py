"""The commands that prepare data."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scoring import File, Scorer
from scoring.cli import custom, options, printing, reading
from scoring.formats.text import codec_name
from scoring.tasks import AnyTask
from scoring.tasks.base import TestSet
from scoring.tasks.parts.count_names import spell_statistics
from scoring.tasks.parts.counting import without_false_words

if TYPE_CHECKING:
    from scoring.programs.evaluation import CustomScorer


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
@options.task_options
@options.provided_input
@options.encoding
@click.option(
    "--to-encoding", default="utf-8", metavar="NAME", help="The encoding to write, by default UTF-8."
)
def convert(
    files: tuple[Path, ...],
    target: str,
    task: str | None,
    language: str,
    task_options: dict[str, Any],
    provided_input: str | None,
    encoding: str | None,
    to_encoding: str,
) -> None:
    """Print a corpus in another format.

    FILE is a truth in any layout, an ACE .sgm file with its .apf.xml beside it, or a folder of ACE files.
    """
    from scoring.cli.conversion import Converter

    provided = Path(provided_input) if provided_input else None
    task = task and task.lower()
    converter = Converter(target, task, encoding, codec_name(to_encoding), language, task_options, provided)
    click.echo(converter.convert(files), nl=False)
    for notice in converter.notices:
        click.echo(f"Notice: {notice}", err=True)


@click.command()
@options.task
@click.argument("file")
@click.option("--training", metavar="FILE", help="Training data, for the OOV rate and the shared sentences.")
@options.provided_input
@custom.scorer
@click.option("--run", metavar="FILE", help="custom: a run to try the scorer on, beside the truth itself.")
@options.encoding
@printing.as_json
def stats(
    task: AnyTask,
    file: str,
    training: str | None,
    provided_input: str | None,
    custom_scorer: "CustomScorer | None",
    run: str | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Show how a corpus is read, what it holds, and what teams would get of it. A --scorer is tried."""
    truths = [truth.decode(encoding) for truth in custom.read_truths(task, [file])]
    truth = max(truths, key=lambda text: len(text.content))
    known, provided = (
        File.read(path).decode(encoding) if path else None for path in (training, provided_input)
    )
    if custom_scorer:
        task = task.with_scorer(custom_scorer)
    if as_json:
        printing.print_json(without_false_words(task.statistics(truth, known), task.language))
        return
    # The fields come first, since they help to choose an option where the rest is refused.
    reading.print_fields(task.reading(TestSet(truths, known, provided, task.roles)))
    statistics = without_false_words(task.statistics(truth, known), task.language)
    printing.print_table([("Statistic", "Value"), *spell_statistics(statistics.items())])
    if custom_scorer:
        example = custom.read_run(task, run) if run else None
        task = custom.tried(task, truths, custom_scorer, example, input=provided, encoding=encoding)
    elif task.takes_scorer:
        click.echo("\nGive --scorer to try it, and to see what teams get.")
        return
    scorer = Scorer(task, truths, training=known, input=provided)
    reading.print_answers(scorer)
    reading.print_input(scorer)
