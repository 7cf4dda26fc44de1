"""Which corpora a table across corpora has, who may see it, and how their scores may be combined."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from django.db.models import prefetch_related_objects

from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.models import Board, Combine, Corpus, Edition, Part, Round

FEWEST_CORPORA = 2
LIGHTEST = 0.000001
HEAVIEST = 1_000_000_000  # A weight may be a corpus's number of words.

Weights = dict[Corpus, float]  # In the order of the columns.
Sources = dict[Corpus, tuple[Round, Edition]]  # The table that each column comes from.


@dataclass(frozen=True)
class Selection:
    """A board's corpora, or without a board all the corpora, each with the table that it brings."""

    board: Board | None
    weights: Weights
    round: Round | None  # None: each corpus's main round.
    sources: Sources

    def tracks(self, viewer: Viewer) -> list[str]:
        """Those that several of the corpora have."""
        counts = Counter(
            track for corpus, track in participation.corpus_tracks(viewer) if corpus in self.weights
        )
        return [track for track, corpora in counts.items() if corpora >= FEWEST_CORPORA]


@dataclass(frozen=True)
class Method:
    """How scores are really combined. A correction can leave a board with settings that its data no longer fit."""

    combine: str
    missing: str
    parallel: bool


def visible(viewer: Viewer, round: Round | None, live: bool | None = None) -> list[Selection]:
    """The boards whose every corpus has a table that the viewer may see, and last all the corpora that have one.

    Without a round, each corpus brings its first official one. By default a board is live until the last of its
    final tables is public, so it never has both kinds. A corpus without a live share brings its only table.
    """
    rounds = {corpus: its_round for corpus in viewer.corpora if (its_round := _round_of(corpus, round))}
    if len(rounds) < FEWEST_CORPORA:
        return []
    by_id = {corpus.pk: corpus for corpus in rounds}
    selections = []
    boards = list(viewer.bakeoff.boards.all())
    prefetch_related_objects(boards, "parts")  # It asks nothing if they came with the bakeoff.
    for board in boards:
        parts = board.parts.all()
        weights = {by_id[part.corpus_id]: part.weight for part in parts if part.corpus_id in by_id}
        sources = _sources(viewer, {corpus: rounds[corpus] for corpus in weights}, live)
        if len(sources) == len(parts):
            selections.append(Selection(board, weights, round, sources))
    sources = _sources(viewer, rounds, live)
    if len(sources) >= FEWEST_CORPORA:
        selections.append(Selection(None, dict.fromkeys(sources, 1), round, sources))
    return selections


def _round_of(corpus: Corpus, asked: Round | None) -> Round | None:
    if asked:
        return asked if asked.covers(corpus) else None
    main = corpus.main_round
    return main if main and main.is_official else None


def _sources(viewer: Viewer, rounds: dict[Corpus, Round], live: bool | None) -> Sources:
    """Those of the tables that the viewer may see. None, if live ones are asked for and there is no such."""
    is_live = live
    if is_live is None:
        is_live = any(
            viewer.is_table_live(corpus, round) and viewer.may_see_live_table(corpus, round)
            for corpus, round in rounds.items()
        )
    sources = {}
    for corpus, round in rounds.items():
        if edition := viewer.table_edition(corpus, round, live=is_live and round.live_share is not None):
            sources[corpus] = (round, edition)
    has_live_table = any(edition.is_live for _, edition in sources.values())
    return sources if has_live_table == is_live else {}


def find(
    viewer: Viewer, slug: str | None, round_slug: str | None, live: bool | None = None
) -> Selection | None:
    """None if there is no such board, or if the viewer may not see it. Without a slug, all the corpora."""
    round = viewer.bakeoff.find_round(round_slug or "")
    if round is None and round_slug is not None:
        return None
    by_slug = {
        selection.board and selection.board.slug: selection for selection in visible(viewer, round, live)
    }
    return by_slug.get(slug)


def weights_of(board: Board) -> Weights:
    parts = board.parts.select_related("corpus").prefetch_related("corpus__editions")
    return {part.corpus: part.weight for part in parts}


def editions_of(weights: Weights, split: str) -> list[Edition]:
    return [edition for corpus in weights if (edition := corpus.edition(split))]


def method(board: Board, editions: Sequence[Edition]) -> Method:
    combine = Combine.MEAN_RANK if unlike_metrics(editions) else board.combine
    return Method(str(combine), str(board.missing), board.parallel and not unlike_sizes(editions))


def unlike_metrics(editions: Sequence[Edition]) -> tuple[Edition, Edition] | None:
    """Two corpora whose scores have no meaningful mean."""
    return next((pair for pair in combinations(editions, 2) if _scale(pair[0]) != _scale(pair[1])), None)


def unlike_sizes(editions: Sequence[Edition]) -> tuple[Edition, Edition] | None:
    """Two corpora that cannot be translations of each other."""
    return next((pair for pair in combinations(editions, 2) if pair[0].units != pair[1].units), None)


def unlike_shares(wholes: Sequence[Edition]) -> tuple[Edition, Edition] | None:
    """Two live parts that are not the same units, as those of parallel corpora must be."""
    live_parts = [live for whole in wholes if (live := whole.find_part(Part.LIVE))]
    for first, second in combinations(live_parts, 2):
        is_by_position = first.share["by_position"] and first.share == second.share
        if not is_by_position or first.units != second.units:
            return first, second
    return None


def _scale(edition: Edition) -> tuple[object, ...]:
    """Scores up to 1 and scores up to 100 differ in their decimals. An error has no top, and its task's unit."""
    metric = edition.ranking
    if metric.is_rating:  # Only its name tells its scale.
        return metric.key.casefold(), metric.sign
    unit = edition.corpus.task if metric.lower_is_better else None
    return metric.decimals, unit
