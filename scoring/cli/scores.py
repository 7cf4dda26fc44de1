"""The commands that check and score runs on this machine."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from scoring import Checker, File, Refusal, Scorer, Share, limits, rank_ranges
from scoring.cli import comparisons, custom, options, output, printing
from scoring.formats.text import decode
from scoring.tasks import AnyTask
from scoring.tasks.base import InputFile

if TYPE_CHECKING:
    from scoring.programs.evaluation import CustomScorer


@click.command()
@options.task
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
@click.option(
    "--truth",
    "truths",
    multiple=True,
    required=True,
    metavar="FILE",
    help="The right answers. mt and sum take several, and a scoring program also a folder or zip.",
)
@click.option("--training", metavar="FILE", help="A training corpus or word list, for the OOV figures.")
@options.provided_input
@click.option("--documents", metavar="FILE", help="One document id a sentence, to resample documents.")
@custom.scorer
@options.live_share
@options.encoding
@printing.as_json
def score(
    task: AnyTask,
    runs: tuple[str, ...],
    truths: tuple[str, ...],
    training: str | None,
    provided_input: str | None,
    documents: str | None,
    custom_scorer: "CustomScorer | None",
    share: Share | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Score runs against the truth, rank them, and compare them in pairs."""
    run_files = [custom.read_run(task, run) for run in runs]
    scorer = Scorer(
        task,
        custom.read_truths(task, truths),
        training=File.read(training) if training else None,
        input=File.read(provided_input) if provided_input else None,
        documents=File.read(documents) if documents else None,
        scorer=custom_scorer and replace(custom_scorer, example=run_files[0]),
        encoding=encoding,
    )
    warnings = scorer.warnings
    if share:
        if task.input_file == InputFile.REQUIRED and not (scorer.has_source or share.by_position):
            raise click.UsageError("The live share is chosen by the input, so give it with --input.")
        scorer = scorer.part(share)
    scorer.bootstrap.keep_nothing()
    results = custom.scored(scorer, run_files)
    ranges = rank_ranges(results)
    pairs = comparisons.of(scorer, results)
    if as_json:
        printing.print_json(output.scores_as_json(scorer, results, ranges) | comparisons.as_json(pairs))
    else:
        output.print_scores(scorer, results, ranges)
        comparisons.print_all(scorer, pairs)
    for warning in warnings:
        click.echo(f"Warning about {truths[0]}: {warning}", err=True)


@click.command()
@options.task
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
@options.test_input
@click.option(
    "--answers",
    metavar="A,B,C",
    callback=options.read_list,
    help="The corpus's classes, tags or entity types, as its entry's page lists them.",
)
@custom.scorer
@options.encoding
@printing.as_json
def check(
    task: AnyTask,
    runs: tuple[str, ...],
    test_input: str,
    answers: list[str] | None,
    custom_scorer: "CustomScorer | None",
    encoding: str | None,
    as_json: bool,
) -> None:
    """Check that runs fit the input, as the site does on upload. The status is 1 if any is refused."""
    checker = Checker(task, File.read(test_input), encoding, answers, custom_scorer)
    checked: list[dict[str, Any]] = []
    for run in runs:
        try:
            checked.append({"name": run, "notices": checker.check(custom.read_run(task, run))})
        except Refusal as refusal:
            if len(runs) == 1:
                raise
            checked.append({"name": run, "notices": [], "refusal": str(refusal)})
    if as_json:
        printing.print_json({"task": task.name, "runs": checked})
    else:
        output.print_checks(checked)
    if refusals := [run["refusal"] for run in checked if "refusal" in run]:
        raise Refusal("\nError: ".join(refusals))


@click.command()
@options.task
@click.option(
    "--training", metavar="FILE", help="Training data, which most tasks need. The truth gives the topline."
)
@options.test_input
@options.encoding
def baseline(task: AnyTask, training: str | None, test_input: str, encoding: str | None) -> None:
    """Print the baseline's run for an input, in UTF-8."""
    checker = Checker(task, File.read(test_input), encoding)
    run = checker.baseline(File.read(training)) if training else checker.baseline_from_input()
    if run is None:
        raise click.UsageError("Missing option '--training'.")
    click.echo(run.encode(), nl=False)


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@click.option("-r", "raw", is_flag=True, help="Tags have no B- or I- prefix, and each token is a phrase.")
@click.option("-d", "delimiter", metavar="TEXT", help="What parts the columns, if not white space.")
@click.option("-o", "outside", default="O", metavar="TAG", help="The tag of tokens in no phrase.")
@options.encoding
def conlleval(file: BinaryIO, raw: bool, delimiter: str | None, outside: str, encoding: str | None) -> None:
    """Print conlleval's report for columns that end in the true and the guessed tag."""
    from scoring.cli.conlleval import report

    text = decode(file.read(limits.FILE_BYTES + 1), encoding)
    if delimiter and delimiter.strip() and delimiter != "\\t":
        text = text.replace(" ", "_").replace(delimiter, " ")
    click.echo(report(text, raw=raw, outside=outside), nl=False)
