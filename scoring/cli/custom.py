"""The options and files of the task custom. Its code is imported only when a command uses it."""

import functools
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scoring import File, Refusal, Result, Scorer, ScorerFailed
from scoring.cli import printing
from scoring.cli.options import Command
from scoring.formats.kinds import binary
from scoring.formats.text import Text
from scoring.tasks import AnyTask

if TYPE_CHECKING:
    from scoring.programs.evaluation import CustomScorer
    from scoring.programs.trial import Attempt


def scorer(command: Command) -> Command:
    """Gather the options of an organizer's scorer into the parameter `custom_scorer`."""

    @click.option(
        "--scorer",
        "path",
        metavar="PATH",
        help="custom: a Python file with score(truth, run), or a CodaLab or Codabench scoring program.",
    )
    @click.option("--requirements", metavar="FILE", help="custom: more packages to install for the scorer.")
    @click.option(
        "--time-limit",
        "seconds",
        type=click.FloatRange(0, 10**6, min_open=True),
        default=3600,
        metavar="SECONDS",
        help="custom: how long the scorer may take for one score. By default an hour.",
    )
    @functools.wraps(command)
    def with_scorer(path: str | None, requirements: str | None, seconds: float, **rest: Any) -> None:
        if requirements and not path:
            raise click.UsageError("--requirements is for a --scorer.")
        command(custom_scorer=_scorer(path, requirements, seconds) if path else None, **rest)

    return with_scorer


def _scorer(path: str, requirements: str | None, seconds: float) -> "CustomScorer":
    if sys.platform == "win32":
        raise Refusal(
            "An organizer's scorer runs on Linux and macOS. On Windows use WSL, or leave out --scorer: "
            "`check` and `submit` work without it."
        )
    from scoring.programs import code, sandbox
    from scoring.programs.evaluation import CustomScorer

    file = code.read(path)
    if problem := sandbox.problem():
        click.echo(f"Notice: the scorer runs without a sandbox. {problem}", err=True)
    folders = [_installed(File.read(requirements).decode().content)] if requirements else []
    return CustomScorer(file, limits=sandbox.Limits(seconds=seconds), packages=folders, confined=not problem)


def _installed(requirements: str) -> Path:
    from scoring.programs import packages

    temporary = click.get_current_context().with_resource(tempfile.TemporaryDirectory(prefix="bakeoff-"))
    folder = Path(temporary, "packages")
    packages.install(requirements, folder)
    return folder


def read_run(task: AnyTask, path: str) -> File:
    """A scorer's run may be a folder."""
    if not task.takes_scorer:
        return File.read(path)
    from scoring.programs import code

    return code.read(path)


def read_truths(task: AnyTask, paths: Sequence[str]) -> list[File]:
    """A folder or a zip stands for a scoring program's folder ref/."""
    files = [read_run(task, path) for path in paths]
    if not task.takes_scorer:
        return files
    from scoring.programs import code

    truths = []
    for file in files:
        if binary.kind_of(file.data):
            truths += [File(f"ref/{name}", data) for name, data in code.unpacked(file).items()]
        else:
            truths.append(file)
    return truths


def scored(scorer: Scorer, runs: Sequence[File]) -> list[Result]:
    """One at a time where a scorer may fail, so that the error can name the run."""
    if not scorer.task.takes_scorer:
        return scorer.score(runs)
    results = []
    for run in runs:
        try:
            results += scorer.score([run])
        except ScorerFailed as failure:
            raise Refusal(printing.printable(f"{run.name}: {failure.log}")) from None
    return results


def tried(
    task: AnyTask, truths: Sequence[Text], given: "CustomScorer", run: File | None, **other_files: Any
) -> AnyTask:
    """Print the scorer's trial. The task that is returned has what it showed."""
    from scoring.programs.trial import ScorerRefused, try_scorer

    try:
        trial = try_scorer(task, truths, given, run, **other_files)
    except ScorerRefused as refused:
        _print_attempts(refused.attempts)
        raise Refusal(printing.printable(str(refused))) from None
    _print_attempts(trial.attempts)
    if trial.has_intervals:
        click.echo(f"A score with its interval takes {trial.interval_seconds:.2f} s.")
    click.echo("Options: " + " ".join(f"{name}={value}" for name, value in trial.options.items()))
    for warning in trial.warnings:
        click.echo(f"Warning: {printing.printable(warning)}")
    options: dict[str, Any] = trial.options
    return replace(task, **options).with_scorer(replace(given, metrics=trial.metrics))


def _print_attempts(attempts: Sequence["Attempt"]) -> None:
    keys = list(dict.fromkeys(key for attempt in attempts for key in attempt.figures))
    rows = []
    for attempt in attempts:
        figures = ["–" if (value := attempt.figures.get(key)) is None else f"{value:.4f}" for key in keys]
        rows.append([attempt.name, *figures, f"{attempt.seconds:.2f} s"])
    click.echo()
    printing.print_table([["Trial", *keys, "Time"], *rows])
    for name, log in {attempt.name: attempt.log for attempt in attempts if attempt.log}.items():
        click.echo(f"\nThe scorer's output for {name}:\n{printing.printable(log).rstrip()}")
    click.echo()
