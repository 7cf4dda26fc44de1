"""What applying a revision would change."""

from dataclasses import dataclass
from functools import cached_property, partial

from submissions.domain.datasets import downloads
from submissions.domain.results import standings, table_rows
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules.visibility import Viewer
from submissions.models import Edition, Revision, Round


@dataclass(frozen=True)
class RowChange:
    old: TableRow | None
    new: TableRow
    key: str

    @property
    def difference(self) -> float | None:
        old, new = self.old.metrics.get(self.key) if self.old else None, self.new.metrics[self.key]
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
    """Of one split."""

    old: Edition | None
    new: Edition
    files: list[str]  # The downloads that change.
    teams_that_fetched: int
    tables: list[TableChanges]


def by_split(organizer: Viewer, revision: Revision) -> list[Preview]:
    """Empty if the revision changes no split."""
    return [_preview(organizer, new) for new in revision.editions.filter(is_current=False).order_by("-split")]


def _preview(organizer: Viewer, new: Edition) -> Preview:
    corpus = new.corpus
    old = corpus.edition(new.split)
    before = {offer.key: offer.copy.sha256 for offer in downloads.files_of(old)} if old else {}
    after = {offer.key: offer for offer in downloads.files_of(new)}
    changed = [key for key in before | after if key not in after or before.get(key) != after[key].copy.sha256]

    def compare(title: str, old_rows: list[TableRow], new_rows: list[TableRow]) -> TableChanges:
        by_name, key = {row.name: row for row in old_rows}, new.ranking.key
        return TableChanges(title, [RowChange(by_name.get(row.name), row, key) for row in new_rows])

    tables = []
    for round in Round.on(new.split):
        for track in organizer.bakeoff.tracks:
            title = f"{track.capitalize()} track, {round} round"
            now = standings.under_edition(organizer, old, track, round) if old else None
            then = standings.under_edition(organizer, new, track, round)
            table = partial(compare, title, now.rows if now else [], then.rows)
            tables.append(then.derived(table, "changes", now and now.identity))
    tables.append(
        compare(
            "Reference systems", table_rows.reference_rows(old) if old else [], table_rows.reference_rows(new)
        )
    )
    return Preview(
        old,
        new,
        [str(after[key]) for key in changed if key in after],
        corpus.fetches.filter(key__in=changed).values("team").distinct().count(),
        [table for table in tables if table.changes],
    )
