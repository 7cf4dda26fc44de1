"""Which corpora a table across corpora has, who may see it, and how their scores may be combined."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from submissions.domain.rules import participation
from submissions.domain.rules.visibility import Viewer
from submissions.models import Board, Combine, Corpus, Edition, Round

FEWEST_CORPORA = 2
LIGHTEST = 0.000001
HEAVIEST = 1_000_000_000  # A weight may be a corpus's number of words.

Weights = dict[Corpus, float]  # In the order of the columns.


@dataclass(frozen=True)
class Selection:
    """A board's corpora, or without a board all the corpora, each with the table that it brings."""

    board: Board | None
    weights: Weights
    round: Round | None  # None: each corpus's main round.
    sources: dict[Corpus, tuple[Round, Edition]]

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

    Without a round, each corpus brings its main round. By default a table is live until its final one is public.
    """
    sources = {}
    for corpus in viewer.corpora:
        if its_round := round or corpus.main_round:
            is_live = viewer.is_table_live(corpus, its_round) if live is None else live
            if edition := viewer.table_edition(corpus, its_round, live=is_live):
                sources[corpus] = (its_round, edition)
    if len(sources) < FEWEST_CORPORA:
        return []

    def selection(board: Board | None, weights: Weights) -> Selection:
        return Selection(board, weights, round, {corpus: sources[corpus] for corpus in weights})

    shown = {corpus.pk: corpus for corpus in sources}
    selections = []
    for board in viewer.bakeoff.boards.prefetch_related("parts"):
        parts = board.parts.all()
        if all(part.corpus_id in shown for part in parts):
            selections.append(selection(board, {shown[part.corpus_id]: part.weight for part in parts}))
    return [*selections, selection(None, dict.fromkeys(sources, 1))]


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


def _scale(edition: Edition) -> tuple[object, ...]:
    """Scores up to 1 and scores up to 100 differ in their decimals. An error has no top, and its task's unit."""
    metric = edition.ranking
    unit = edition.corpus.task if metric.lower_is_better else None
    return metric.decimals, unit
