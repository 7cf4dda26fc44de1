"""Turns lines into rows, with names, figures and notes. Of a large table, only the rows that are read are made."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any, Generic, TypeVar, overload

from django.utils.translation import gettext, gettext_noop

from submissions.domain.results import run_query, table_rows
from submissions.domain.results.lineup.lines import Line, PlainLine
from submissions.domain.results.run_query import ListedRun
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules import barring
from submissions.models import Edition, Note, Round

AWAITS_INTERVAL = gettext_noop("Its interval follows. Until then it is not separated from any other run.")
NO_INTERVAL = gettext_noop("It has no interval, so it is not separated from any other run.")
ROWS_A_TURN = 1000
PLACE_FIELDS = Line._fields[2:]

_values_of = attrgetter(*(field.name for field in fields(TableRow)))  # `replace` takes five times as long.

Item = TypeVar("Item")


class OnDemand(Sequence[Item], Generic[Item]):
    """A list whose items are made from their keys when they are read, all those of a slice in one go."""

    def __init__(self, keys: Sequence[Any], make: Callable[[Sequence[Any]], list[Item]]) -> None:
        self._keys = keys
        self._make = make

    def __len__(self) -> int:
        return len(self._keys)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        if isinstance(index, slice):
            return self._make(self._keys[index])
        return self._make([self._keys[index]])[0]

    def __iter__(self) -> Iterator[Item]:
        return iter(self._make(self._keys))


class Annotations:
    """What an edition's tables show besides runs and their scores. A new score changes none of it."""

    def __init__(self, edition: Edition) -> None:
        self.barred_teams = barring.barred_teams(edition.corpus)
        self.references = table_rows.reference_rows(edition)
        table_rows.add_shares([], self.references, edition.ranking)
        self.extra_scores = {score.row.run_id: score for score in edition.extra_scores.select_related("row")}
        self.notes: dict[int, list[Note]] = defaultdict(list)
        for note in Note.objects.filter(run__entry__corpus=edition.corpus):
            self.notes[note.run_id].append(note)


class RowMaker:
    """For one table and language, while runs and scores are only added. It makes a row again when its line changes."""

    def __init__(
        self,
        edition: Edition,
        rounds: Sequence[Round],  # The table's own comes first.
        shows_names: bool,
        annotations: Annotations,
        runs: Iterable[ListedRun] = (),
    ) -> None:
        self.annotations = annotations
        self._edition = edition
        self._rounds = {round.slug: round for round in rounds}
        self._round = rounds[0].slug
        self._ranking = edition.ranking
        self._shows_names = shows_names
        self._runs = {run.pk: run for run in runs}
        self._rows: dict[PlainLine, tuple[PlainLine, TableRow]] = {}  # By the line's first two values.
        self._lock = threading.RLock()

    def runs(self, numbers: Sequence[int]) -> list[ListedRun]:
        with self._lock:
            missing = {number for number in numbers if number not in self._runs}
            self._runs.update((run.pk, run) for run in run_query.by_number(self._edition, missing))
            return [self._runs[number] for number in numbers]

    def rows(self, lines: Sequence[PlainLine]) -> list[TableRow]:
        rows = []
        for start in range(0, len(lines), ROWS_A_TURN):
            rows += self._some_rows(lines[start : start + ROWS_A_TURN])
            if len(rows) < len(lines):
                time.sleep(0)  # Readers who want one page get the lock and the GIL in between.
        return rows

    def _some_rows(self, lines: Sequence[PlainLine]) -> list[TableRow]:
        with self._lock:
            known = [self._rows.get(line[:2]) for line in lines]
            self.runs([line[0] for line, made in zip(lines, known, strict=True) if made is None])
            return [
                made[1] if made and made[0] == line else self._row(line, made[1] if made else None)
                for line, made in zip(lines, known, strict=True)
            ]

    def _row(self, plain: PlainLine, earlier: TableRow | None) -> TableRow:
        """Other versions of the table still hold the earlier row, so it is copied."""
        number, is_extra, *place = plain
        row = TableRow(*_values_of(earlier)) if earlier else self._unplaced_row(self._runs[number], is_extra)
        for name, value in zip(PLACE_FIELDS, place, strict=True):
            setattr(row, name, value)
        row.unranked_because = table_rows.why_unranked(row, self._ranking, self._round)
        self._rows[plain[:2]] = (plain, row)
        return row

    def _unplaced_row(self, run: ListedRun, is_extra: bool) -> TableRow:
        team = run.entry.team
        row = table_rows.public_row(
            team.name if self._shows_names else team.site_name, self._edition, run, run
        )
        row.excluded = barring.is_excluded(team, self._rounds[run.round])
        if is_extra and (
            score := self.annotations.extra_scores.get(run.pk)
        ):  # It may have just been removed.
            row = table_rows.extra_row(self._edition, row, score)
        else:
            row.notes = list(self._notes(run, row.excluded))
        table_rows.set_shares([row], self.annotations.references, self._edition.ranking)
        return row

    def _notes(self, run: ListedRun, is_excluded: bool) -> Iterator[str]:
        ranking = self._edition.ranking
        lacks_interval = run.value is not None and not run.intervals
        if lacks_interval and self._edition.corpus.task_class.takes_scorer:
            yield gettext(AWAITS_INTERVAL if run.awaits_interval else NO_INTERVAL)
        yield from (note.shown for note in self.annotations.notes.get(run.pk, ()))
        if run.entry.team.pk in self.annotations.barred_teams:
            yield gettext(table_rows.EARLIER_USE)
        if is_excluded:
            yield run.entry.team.shown_exclusion
        if ranking.is_rating and run.value is None and not run.is_disqualified:
            yield gettext("It has no ratings in %(measure)s, so it is not ranked.") % {
                "measure": ranking.label
            }
        if ranking.is_rating and lacks_interval:
            yield gettext("It has too few ratings for an interval, so no test separates it from another run.")
