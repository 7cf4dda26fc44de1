"""The rows of a team-by-corpus table. Those of a large one are made on the worker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils import translation

from submissions.domain.caching import on_worker, stamps, until_changed
from submissions.domain.caching.noticeboard import Order
from submissions.domain.caching.on_worker import Found
from submissions.domain.results.boards import overall, rows
from submissions.domain.results.boards.overall import Column
from submissions.domain.results.boards.rows import Row
from submissions.domain.results.lineup import cache
from submissions.domain.results.lineup.cache import Subject
from submissions.domain.results.lineup.recipe import is_large, load_edition
from submissions.domain.results.significance import Verdicts
from submissions.domain.results.standings import Filters
from submissions.domain.rules.boards import Method
from submissions.models import Combine, Round

BYTES_PER_CELL = 500  # An estimate of memory.

Sources = Sequence[tuple[Column, Round]]


@dataclass(frozen=True)
class Content:
    """The same for every viewer, and shared by them, so nothing may alter its rows."""

    rows: list[Row]  # From the best, with those that are not ranked last.
    references: list[Row]
    verdicts: Verdicts | None
    unscored: int
    is_large: bool = False


@dataclass(frozen=True)
class BoardRecipe:
    columns: tuple[tuple[int, float, str], ...]  # The edition's id, the weight and the round.
    track: str
    method: Method | None
    shows_names: bool
    language: str | None

    def make(self) -> Content:
        sources = []
        for edition_id, weight, slug in self.columns:
            edition = load_edition(edition_id)
            sources.append((Column(edition, weight), edition.corpus.bakeoff.round(slug)))
        with translation.override(self.language):
            return replace(self.build(sources), is_large=True)

    def size_of(self, value: Content | None) -> int:
        return len(value.rows) * len(self.columns) * BYTES_PER_CELL if value else 0

    def build(self, sources: Sources) -> Content:
        columns = [column for column, _ in sources]
        filters = Filters(primary_only=True)
        subjects = [
            Subject(column.edition, self.track, round, None, filters, self.shows_names)
            for column, round in sources
        ]
        tables = [cache.get(subject, may_trail=False) for subject in subjects]
        all_rows = rows.of_teams(tables, self.shows_names)
        team_rows = [row for row in all_rows if not row.notes]
        references = rows.of_references(tables)
        verdicts = overall.rank(team_rows, tables, columns, self.method) if self.method else None
        team_rows += [row for row in all_rows if row.notes]
        if self.method and self.method.combine == Combine.MEAN:
            overall.set_means(references, columns)
        return Content(team_rows, references, verdicts, unscored=sum(table.unscored for table in tables))


def get(
    sources: Sources, track: str, method: Method | None, shows_names: bool, *, may_trail: bool
) -> Found[Content]:
    columns = tuple((column.edition.pk, column.weight, round.slug) for column, round in sources)
    recipe = BoardRecipe(columns, track, method, shows_names, translation.get_language())
    editions = [(column.edition, round) for column, round in sources]
    rounds = list(dict.fromkeys(round for _, round in editions))
    scopes = stamps.scopes([edition.corpus for edition, _ in editions], rounds)

    def build_if_small() -> Content | None:
        return None if is_large(editions, [track]) else recipe.build(sources)

    small = until_changed.get_or_compute(build_if_small, scopes, "board", recipe, size=recipe.size_of)
    return Found(small) if small else on_worker.get(Order(recipe, scopes), may_trail=may_trail)
