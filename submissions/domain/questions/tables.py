"""Runs' public answers as columns of a table, and as its filter."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from scoring import Refusal
from submissions.domain.questions import showing
from submissions.domain.results import ranking
from submissions.domain.results.standings import Standings
from submissions.domain.rules.visibility import Viewer
from submissions.models import Question

SEPARATOR = ":"  # A filter is written KEY:VALUE.


def with_answers(viewer: Viewer, standings: Standings, wanted: str = "") -> Standings:
    """The table with its columns of answers. With a filter it has only the matching rows, which keep their ranks."""
    table = standings.derived(lambda: _with_columns(viewer, standings), "answers")
    if wanted:
        whole = table
        question, value = _parse(wanted, whole.questions)
        table = whole.derived(lambda: _filtered(whole, question, value), "answer filter", question.key, value)
    if not table.questions:
        return standings
    # The cached table holds the model objects of the request that built it.
    return replace(
        standings,
        rows=table.rows,
        questions=table.questions,
        wanted_answer=table.wanted_answer,
        derivations=table.derivations,
        identity=table.identity,
    )


def _with_columns(viewer: Viewer, standings: Standings) -> Standings:
    """The viewer is asked only whether names are shown, so all who share the table can share the result."""
    columns = viewer.bakeoff.questions.filter(visibility=Question.Visibility.AS_COLUMN)
    questions = [question for question in columns if showing.gives_nobody_away(viewer, question)]
    if not questions:
        return replace(standings, derivations={})
    answers = showing.public_answers(viewer).filter(
        question__in=questions, run__entry__corpus=standings.corpus
    )
    by_run: dict[int | None, dict[str, str]] = defaultdict(dict)
    for run_id, key, value in answers.values_list("run", "question__key", "value"):
        by_run[run_id][key] = value
    rows = [replace(row, answers=by_run[row.number]) for row in standings.rows]
    return replace(standings, rows=rows, questions=questions, derivations={}, identity=object())


def _parse(wanted: str, columns: Sequence[Question]) -> tuple[Question, str]:
    key, _, value = wanted.partition(SEPARATOR)
    for question in columns:
        if question.key == key and value in question.options:
            return question, value
    possible = [f"{question.key}{SEPARATOR}{option}" for question in columns for option in question.options]
    raise Refusal(f"The table has no such filter. It has: {', '.join(possible) or 'none'}.")


def _filtered(table: Standings, question: Question, value: str) -> Standings:
    matching = [row for row in table.rows if row.answers.get(question.key) == value]
    # Overlaps are with the neighbours and the leader among the rows that stay.
    rows = [
        replace(row, overlaps_previous=False, overlaps_leader=False, below_a_line=False) for row in matching
    ]
    ranking.flag_overlaps([row for row in rows if not (row.mapping or row.would_rank)], table.edition)
    return replace(table, rows=rows, wanted_answer=(question, value), derivations={}, identity=object())
