"""Names a table, so that any process can rank it, and says whether it is too large to rank in a request."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from weakref import WeakValueDictionary

from django.db import connection
from django.db.models import Count

from submissions.domain.caching import stamps, until_changed
from submissions.domain.results import run_query
from submissions.domain.results.lineup.lines import Lineup
from submissions.domain.results.lineup.ranking import Ranker
from submissions.models import Edition, Round

# Up to this many runs, a table is ranked in the request, in some tens of milliseconds.
MOST_RUNS_IN_REQUEST = 500
# Estimates of the memory that a ranker takes.
BYTES_PER_RUN = 3000
BYTES_PER_ENTRY = 16_000
BYTES_PER_PAIR = 16

# A ranker is here for as long as it is cached, so its successor can take over its tests.
_latest_rankers: WeakValueDictionary[Hashable, Ranker] = WeakValueDictionary()


@dataclass(frozen=True)
class TableRecipe:
    edition_id: int
    tracks: tuple[str, ...]
    round: str
    post_round: str | None
    primary_only: bool
    shows_names: bool

    def make(self) -> Lineup:
        """With this process's rankers, which the table's other filters share."""
        edition = load_edition(self.edition_id)
        ranker = self._kept_ranker(edition, self.round)
        if self.post_round is None:
            with ranker.lock:
                return ranker.line_up(primary_only=self.primary_only, post=None)
        post = self._kept_ranker(edition, self.post_round)
        with ranker.lock, post.lock:
            return ranker.line_up(primary_only=self.primary_only, post=post.runs)

    def size_of(self, value: Lineup) -> int:
        return value.size

    def new_ranker(self, edition: Edition, round: Round, earlier: Ranker | None = None) -> Ranker:
        return Ranker(edition, self.tracks, round, self.shows_names, earlier)

    def _kept_ranker(self, edition: Edition, slug: str) -> Ranker:
        key = (self.edition_id, self.tracks, self.shows_names)

        def new() -> Ranker:
            # Loaded again, because a cached value must not come from data that is older than its stamps.
            fresh = load_edition(self.edition_id)
            earlier = _latest_rankers.get((key, slug))
            ranker = self.new_ranker(fresh, fresh.corpus.bakeoff.round(slug), earlier)
            _latest_rankers[key, slug] = ranker
            return ranker

        if connection.in_atomic_block:  # A rollback would take back runs that the ranker has seen.
            return new()
        round = edition.corpus.bakeoff.round(slug)
        scopes = stamps.without_arrivals(stamps.scopes([edition.corpus], [round]))

        def size(_: Ranker) -> int:
            counts = run_query.runs_in(edition, self.tracks, round).aggregate(
                runs=Count("pk"), entries=Count("entry", distinct=True)
            )
            per_entry = BYTES_PER_ENTRY + counts["entries"] * BYTES_PER_PAIR
            return int(counts["runs"] * BYTES_PER_RUN + counts["entries"] * per_entry)

        return until_changed.get_or_compute(new, scopes, "ranker", *key, size=size)


def load_edition(edition_id: int) -> Edition:
    return Edition.objects.select_related("corpus__bakeoff").get(pk=edition_id)


def is_large(sources: Iterable[tuple[Edition, Round]], tracks: Sequence[str]) -> bool:
    """Whether these rounds have too many runs between them. Counting stops at the limit."""
    room = MOST_RUNS_IN_REQUEST
    for edition, round in sources:
        room -= run_query.runs_in(edition, tracks, round)[: room + 1].count()
        if room < 0:
            return True
    return False
