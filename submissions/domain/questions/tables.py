"""Runs' public answers as columns of a table, and as its filter."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from django.db.models import QuerySet

from scoring import Refusal
from scoring.stats import overlap
from submissions.domain.questions import showing
from submissions.domain.results.lineup import ranking
from submissions.domain.results.lineup.rows import OnDemand, RowMaker
from submissions.domain.results.run_query import MOST_PARAMETERS
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules.visibility import Viewer
from submissions.models import Answer, Question

SEPARATOR = ":"  # A filter is written KEY:VALUE.

Answered = dict[
    tuple[int | None, bool], tuple[TableRow, TableRow]
]  # A row without its answers, and with them.
_answered = WeakKeyDictionary[RowMaker, Answered]()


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
    # A large table keeps its maker through new scores, and the rows that did not change keep their answers.
    known = _answered.setdefault(standings.maker, {})
    rows = OnDemand(standings.rows, partial(_answered_rows, answers, known))
    return replace(
        standings,
        rows=rows if standings.is_large else list(rows),
        questions=questions,
        derivations={},
        identity=object(),
    )


def _answered_rows(
    answers: QuerySet[Answer], known: Answered, bare_rows: Sequence[TableRow]
) -> list[TableRow]:
    rows = list(bare_rows)
    by_run: dict[int | None, dict[str, str]] = {row.number: {} for row in rows if _key(row) not in known}
    if by_run:
        missing = answers.filter(run__in=by_run) if len(by_run) <= MOST_PARAMETERS else answers
        for run_id, key, value in missing.values_list("run", "question__key", "value"):
            by_run.setdefault(run_id, {})[key] = value

    def answered(row: TableRow) -> TableRow:
        earlier = known.get(_key(row))
        if earlier and earlier[0] is row:
            return earlier[1]
        new = replace(row, answers=earlier[1].answers if earlier else by_run[row.number])
        known[_key(row)] = (row, new)
        return new

    return list(map(answered, rows))


def _key(row: TableRow) -> tuple[int | None, bool]:
    return row.number, row.mapping is None


def _parse(wanted: str, columns: Sequence[Question]) -> tuple[Question, str]:
    key, _, value = wanted.partition(SEPARATOR)
    for question in columns:
        if question.key == key and value in question.options:
            return question, value
    possible = [f"{question.key}{SEPARATOR}{option}" for question in columns for option in question.options]
    raise Refusal(f"The table has no such filter. It has: {', '.join(possible) or 'none'}.")


def _filtered(table: Standings, question: Question, value: str) -> Standings:
    matching = [row for row in table.rows if row.answers.get(question.key) == value]
    # Overlaps are among the rows that stay. Places and the paired test's flags remain those of the whole table.
    rows = [
        replace(row, overlaps_previous=False, overlaps_leader=False, below_a_line=False) for row in matching
    ]
    eligible = [row for row in rows if not (row.mapping or row.disqualified or row.excluded)]
    key, margins = table.edition.ranking.key, table.edition.margins
    bounds = [overlap.bakeoff_intervals(row.metrics, row.intervals.get(key), margins) for row in eligible]
    official = [index for index, row in enumerate(eligible) if not row.would_rank]
    for index, flags in zip(
        official, ranking.overlap_flags([bounds[index] for index in official]), strict=True
    ):
        eligible[index].overlaps_previous, eligible[index].overlaps_leader = flags
    for index, row in enumerate(eligible):
        if row.would_rank:
            row.overlaps_previous = index > 0 and overlap.overlap(bounds[index], bounds[index - 1])
            row.overlaps_leader = bool(official) and overlap.overlap(bounds[index], bounds[official[0]])
    return replace(table, rows=rows, wanted_answer=(question, value), derivations={}, identity=object())
