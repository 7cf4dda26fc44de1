"""Runs a scorer once, to learn its figures and what a program calls the run's file."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TypeVar

from scoring.formats.text import decode
from scoring.programs import figures
from scoring.programs.evaluation import Evaluation
from scoring.refusal import Refusal, ScorerFailed, naming
from scoring.tasks.base import TestSet
from scoring.tasks.custom import names, tallying
from scoring.tasks.custom.reader import NONE
from scoring.tasks.custom.sides import Folder, Side
from scoring.tasks.custom.task import Custom

MOST_NAMES = 20  # A run of more files keeps their names.
MOST_GUESSES = 4
IN_RES = re.compile(r"\bres/+([\w./+-]*\w)")
DATA_FILE = re.compile(r"[\w+-][\w.+-]*\.(?:txt|[ct]sv|jsonl?|conllu?|xml|predict|pred)\b")

SomeCustom = TypeVar("SomeCustom", bound=Custom)


def with_metrics(task: SomeCustom, test_set: TestSet, encoding: str | None) -> SomeCustom:
    if task.layout.is_program and not task.run_name:
        named, evaluation = _finding_names(task, test_set, encoding)
        task = _without_extra_files(task, test_set, encoding, evaluation) or named
    else:
        task, evaluation = _tried(task, test_set, encoding)
    wanted = in_option(task.figures)
    if not task.layout.is_program:  # A program may write notes among its scores.
        figures.refuse_other_values(evaluation.whole, wanted)
    metrics = figures.metrics_of(evaluation.whole, wanted, in_option(task.lower_is_better))
    metrics = figures.titled(metrics, task.titles.split(",") if task.titles else [])
    return replace(task, scorer=replace(task.given_scorer, metrics=metrics))


def truth_as_run(task: Custom, test_set: TestSet, truth: Side) -> Side:
    if not isinstance(truth, Folder) or not task.layout.run_names:
        return truth
    pairs = zip(task.layout.run_names, task.layout.partners(test_set), strict=True)
    return Folder({name: truth.files[partner] for name, partner in pairs})


def in_option(option: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, option.split(",")))))


def _finding_names(
    task: SomeCustom, test_set: TestSet, encoding: str | None
) -> tuple[SomeCustom, Evaluation]:
    example = task.given_scorer.example
    given = sorted(names.unpacked(example)) if example else task.layout.partners(test_set)
    can_be_listed = len(given) <= MOST_NAMES and "," not in "".join(given)
    try:
        return _tried(
            replace(task, run_name=",".join(given) if can_be_listed else names.ANY), test_set, encoding
        )
    except ScorerFailed as failure:
        guesses = (name for name in dict.fromkeys(_guesses(task, test_set, failure.log)) if name not in given)
        failures = [failure]
    for name in islice(guesses, MOST_GUESSES if len(given) == 1 else 0):
        try:
            return _tried(replace(task, run_name=name), test_set, encoding)
        except ScorerFailed as failure:
            failures.append(failure)
    # If the log named the file that it lacked, the failure under that name says more.
    raise failures[1] if len(failures) > 1 and _missed(failures[0].log, given) else failures[0]


def _without_extra_files(
    task: SomeCustom, test_set: TestSet, encoding: str | None, of_all: Evaluation
) -> SomeCustom | None:
    """A run may come with notes. If its largest file alone gets the same figures, no other run needs the rest."""
    example = task.given_scorer.example
    files = names.unpacked(example) if example else {}
    if len(files) > len(test_set.truths):
        largest = max(files, key=lambda name: len(files[name]))
        with suppress(Refusal, ScorerFailed):
            alone, evaluation = _tried(replace(task, run_name=largest), test_set, encoding)
            return alone if evaluation.whole == of_all.whole else None
    return None


def _missed(log: str, given: list[str]) -> list[str]:
    return [name for name in IN_RES.findall(log) if name not in given]


def _guesses(task: Custom, test_set: TestSet, log: str) -> Iterator[str]:
    """A program that misses a file usually names it. Otherwise its source does."""
    yield from IN_RES.findall(log)
    true_names = names.of_truths([truth.name for truth in test_set.truths])
    code = task.given_scorer.code
    sources = [data.decode(errors="replace") for name, data in code.files.items() if name in code.command]
    for text in (log, code.command, *sources):
        yield from (
            name for name in DATA_FILE.findall(text) if name not in true_names and "scores." not in name
        )
    yield from task.layout.partners(test_set)


def _tried(task: SomeCustom, test_set: TestSet, encoding: str | None) -> tuple[SomeCustom, Evaluation]:
    settled = task.with_layout(test_set)
    try:
        return settled, _evaluated(settled, test_set, encoding, on_truth=False)
    except Refusal as refusal:
        if task.items or not task.layout.is_program or settled.items == NONE:
            raise
        # The run is at fault if the program takes the truth for a run. Otherwise runs have another layout.
        try:
            _evaluated(settled, test_set, encoding, on_truth=True)
        except ScorerFailed:
            whole = replace(task, items=NONE, unsplit_because=str(refusal))
            return whole, _evaluated(whole, test_set, encoding, on_truth=False)
        raise


def _evaluated(task: Custom, test_set: TestSet, encoding: str | None, on_truth: bool) -> Evaluation:
    prepared = task.prepare(test_set)
    example = task.given_scorer.example
    if on_truth or example is None:
        run = truth_as_run(task, test_set, prepared.answers.truth)
    else:
        with naming(example.name):
            run = task.read_file(example, partial(decode, encoding=encoding), prepared.parsed_input, [])
            task.admit(run, [])
    return tallying.evaluated(task.given_scorer, prepared.answers, run, with_interval=False)
