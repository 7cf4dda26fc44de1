"""What applying a revision would change."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product

from scoring.tasks.base import Metric
from submissions.domain.datasets import downloads
from submissions.domain.results import standings, table_rows
from submissions.domain.results.standings import Standings
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules.visibility import Viewer
from submissions.models import Edition, Part, Revision, Role, Round


@dataclass(frozen=True)
class RowChange:
    old: TableRow | None
    new: TableRow
    key: str  # Of the ranking metric.

    @property
    def difference(self) -> float | None:
        old = self.old.metrics.get(self.key) if self.old else None
        new = self.new.metrics[self.key]
        return None if old is None or new is None else new - old

    @property
    def has_moved(self) -> bool:
        old = self.old
        return old is not None and (old.rank, old.rank_range) != (self.new.rank, self.new.rank_range)


@dataclass(frozen=True)
class TableChanges:
    title: str
    changes: list[RowChange]

    @cached_property
    def changed(self) -> int:
        return sum(change.difference != 0 for change in self.changes)

    @cached_property
    def moved(self) -> int:
        return sum(change.has_moved for change in self.changes)


@dataclass(frozen=True)
class Preview:
    """What changes for the development data, or for the test data."""

    old: Edition | None
    new: Edition
    files: list[str]  # The downloads that change.
    teams_that_fetched: int
    tables: list[TableChanges]

    @property
    def changes_scorer(self) -> bool:
        """An organizer's own, or its packages."""
        return self.old is not None and _scorer_of(self.old) != _scorer_of(self.new)

    @property
    def replaced_ranking(self) -> Metric | None:
        """The metric that ranks now, if another would."""
        if self.old is None or self.old.ranking.key == self.new.ranking.key:
            return None
        return self.old.ranking


def by_split(organizer: Viewer, revision: Revision) -> list[Preview]:
    """Empty if the revision changes no split."""
    new_editions = revision.editions.filter(is_current=False).order_by("-split")
    return [_preview(organizer, edition) for edition in new_editions]


def _scorer_of(edition: Edition) -> tuple[str, str]:
    file = edition.file(Role.SCORER)
    return file.sha256 if file else "", edition.pins


def _preview(organizer: Viewer, new: Edition) -> Preview:
    old = new.corpus.edition(new.split)
    old_hashes = {file.key: file.copy.sha256 for file in downloads.files_of(old)} if old else {}
    new_files = {file.key: file for file in downloads.files_of(new)}
    new_hashes = {key: file.copy.sha256 for key, file in new_files.items()}
    changed_keys = [key for key in old_hashes | new_hashes if old_hashes.get(key) != new_hashes.get(key)]

    rounds = [
        round for round in organizer.bakeoff.rounds if round.data == new.split and round.covers(new.corpus)
    ]
    tables = [
        _standings_changes(organizer, old, new, track, round, part)
        for round, track in product(rounds, new.corpus.tracks)
        for part in ([Part.FINAL, Part.LIVE] if round.live_share else [None])
    ]
    old_references = table_rows.reference_rows(old) if old else []
    tables.append(
        _compare("Reference systems", old_references, table_rows.reference_rows(new), new.ranking.key)
    )
    return Preview(
        old,
        new,
        files=[str(new_files[key]) for key in changed_keys if key in new_files],
        teams_that_fetched=new.corpus.fetches.filter(key__in=changed_keys).values("team").distinct().count(),
        tables=[table for table in tables if table.changes],
    )


def _standings_changes(
    organizer: Viewer, old: Edition | None, new: Edition, track: str, round: Round, part: Part | None
) -> TableChanges:
    def table(whole: Edition | None) -> Standings | None:
        edition = whole.find_part(part) if whole and part else whole
        return standings.under_edition(organizer, edition, track, round) if edition else None

    title = f"{track.capitalize()} track, {round.name} round" + (f", {part} table" if part else "")
    before = table(old)
    after = table(new)
    if after is None:  # The live share is newer than the proposal, and so has no runs under it yet.
        return TableChanges(title, [])
    compare = partial(_compare, title, before.rows if before else [], after.rows, new.ranking.key)
    return after.derived(compare, "changes", before and before.identity)


def _compare(
    title: str, old_rows: Sequence[TableRow], new_rows: Sequence[TableRow], key: str
) -> TableChanges:
    old_by_name = {row.name: row for row in old_rows}
    return TableChanges(title, [RowChange(old_by_name.get(row.name), row, key) for row in new_rows])
