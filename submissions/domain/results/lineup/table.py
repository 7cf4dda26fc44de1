"""A table as its readers get it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from django.utils.translation import gettext

from scoring.tasks.base import Metric
from submissions.domain.caching import stamps, until_changed
from submissions.domain.caching.on_worker import Trailing
from submissions.domain.results import run_names
from submissions.domain.results.lineup import main_metrics
from submissions.domain.results.lineup.lines import Lineup
from submissions.domain.results.lineup.rows import RowMaker
from submissions.domain.results.live import activity
from submissions.domain.results.run_query import ListedRun
from submissions.domain.results.significance import Verdicts
from submissions.domain.results.table_rows import TableRow
from submissions.domain.rules.visibility import Viewer
from submissions.models import Corpus, Counts, Edition, Part, Question, Round
from submissions.models.teams.entry import track_name

Value = TypeVar("Value")


@dataclass(frozen=True)
class Filters:
    primary_only: bool = False
    all_tracks: bool = False  # They are then ranked together, which is not official.
    with_post: bool = False  # Each team's best post run is set against the official runs.
    live: bool | None = None  # By default a table is the live one until the final one is public.


@dataclass(frozen=True)
class Standings:
    """The same for every viewer, and shared by them, so nothing may alter its rows."""

    corpus: Corpus
    track: str
    round: Round
    post_round: Round | None  # The round whose runs are set in, if the filters ask for that.
    filters: Filters
    edition: Edition
    # The next four are lists in a small table. A large one makes its items as they are read, so slice them.
    rows: Sequence[
        TableRow
    ]  # In the order of their scores, with the excluded and then the disqualified last.
    ranked: Sequence[ListedRun]  # In the same order as `ranked_rows` and the verdicts.
    ranked_rows: Sequence[TableRow]
    excluded: Sequence[ListedRun]  # Those that would be ranked, had the organizers not left their teams out.
    references: list[TableRow]
    verdicts: Verdicts
    runs: int  # How many of the rows are this round's runs, and not extra rows or post runs.
    unscored: int
    has_other_runs: bool  # Whether some team has a run besides the one that counts, listed or not.
    barred: list[str]  # Teams whose runs are left out, because they have used the corpus before.
    metrics: list[Metric]  # Those that have a figure in some row.
    timeline: activity.Timeline | None  # Only a live table has one.
    lineup: Lineup
    maker: RowMaker
    is_large: bool = False  # It is ranked on the worker.
    trailing: Trailing | None = None  # Only if the caller has allowed it.
    questions: Sequence[Question] = ()  # Those whose answers the rows have.
    wanted_answer: tuple[Question, str] | None = None  # Only the rows that have it are listed.
    derivations: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)
    identity: object = field(default_factory=object)  # Differs each time that the table is built.

    @property
    def scopes(self) -> stamps.Scopes:
        return stamps.scopes(
            [self.corpus], [self.round, self.post_round] if self.post_round else [self.round]
        )

    @property
    def round_suffix(self) -> str:
        """For the names of files, where a corpus has several official rounds."""
        return "" if self.round == self.corpus.main_round else f"-{self.round}"

    @property
    def is_live(self) -> bool:
        return self.edition.is_live

    @property
    def is_optimistic(self) -> bool:
        return is_optimistic(self.round, self.edition)

    def defined(self, *, of_corpus: bool) -> list[Metric]:
        """The metrics with figures that describe the corpus, or those that describe a run."""
        return [metric for metric in self.metrics if metric.of_corpus == of_corpus]

    @property
    def main_metrics(self) -> list[Metric]:
        """For the page: the ranking metric, then those that the organizers chose, or else a few."""
        return self._chosen_or(main_metrics.few(self.edition, self.metrics))

    @property
    def reported_metrics(self) -> list[Metric]:
        """For the report, which has room for all the task's usual ones."""
        return self._chosen_or(main_metrics.usual(self.edition, self.metrics))

    @property
    def metrics_of_2006(self) -> list[Metric]:
        """In the order of that bakeoff's tables, where each margin follows its metric."""
        if not self.edition.margins:
            return self.main_metrics
        usual = [metric for metric in self.defined(of_corpus=False) if metric.is_shown]
        return list(dict.fromkeys([*usual, self.edition.ranking]))

    def _chosen_or(self, default: list[Metric]) -> list[Metric]:
        ranking = self.edition.ranking
        if not self.corpus.columns:
            return [ranking, *default]
        by_key = {metric.key: metric for metric in self.defined(of_corpus=False) if metric != ranking}
        return [ranking, *(by_key[key] for key in self.corpus.columns if key in by_key)]

    def label_of(self, row: TableRow) -> str | None:
        """The run's label, if its team has several runs here."""
        return row.run if row.team in self.lineup.teams_with_several else None

    def name_of(self, row: TableRow) -> str:
        """As plain text, with all that tells the row from the team's others."""
        name = run_names.name(row.team or "", self.label_of(row))
        if self.filters.all_tracks:
            name = f"{name}, {track_name(row.track or '')}"
        if self.post_round and row.round == self.post_round.slug:
            name = f"{name}, {self.post_round.name}"
        return gettext("%(run)s (mapped)") % {"run": name} if row.mapping else name

    def derived(self, compute: Callable[[], Value], name: str, *key: Hashable) -> Value:
        """Cache a value with the table. It may depend only on the table and the key, and a new key replaces it."""
        with until_changed.lock_for((id(self.derivations), name)):
            cached = self.derivations.get(name)
            if cached is None or cached[0] != key:
                cached = (key, compute())
                self.derivations[name] = cached
        value: Value = cached[1]
        return value

    def rows_of(self, number: int) -> list[TableRow]:
        """A run's row and its extra row. No other row is made."""
        return self.maker.rows([self.lineup.lines[place] for place in self.lineup.places_of(number)])

    def positions_of(self, *numbers: int) -> list[int]:
        """Of those of these runs that are ranked, in the verdicts. The better comes first."""
        positions = self.lineup.positions
        return sorted({positions[number] for number in numbers if number in positions})

    def notices_for(self, viewer: Viewer) -> frozenset[int]:
        """The teams whose notices the viewer may read."""
        return frozenset(filter(viewer.may_see_runs_of, self.lineup.teams_with_notices))

    def with_notices(self, teams: frozenset[int], rows: Iterable[TableRow]) -> list[TableRow]:
        """The given rows, with the text of those teams' notices in place of their number."""

        def spelled_out(row: TableRow) -> TableRow:
            assert row.number
            [run] = self.maker.runs([row.number])
            return replace(row, notices=run.notices) if run.entry.team.pk in teams else row

        return [spelled_out(row) if row.notices and teams else row for row in rows]


def is_optimistic(round: Round, edition: Edition) -> bool:
    """Whether each team's best run counts, and the units that rank it picked it or were seen between tries."""
    is_held_out = edition.part == Part.FINAL and round.holds_scores
    return round.counts == Counts.BEST and not is_held_out
