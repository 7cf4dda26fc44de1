"""The team-by-corpus table of a track and round."""

from dataclasses import dataclass, replace
from functools import cached_property

from django.utils.translation import gettext

from scoring.messages import listed
from scoring.tasks.base import Metric
from submissions.domain.caching import stamps
from submissions.domain.caching.on_worker import Trailing
from submissions.domain.results import standings
from submissions.domain.results.boards import content, overall
from submissions.domain.results.boards.content import Content
from submissions.domain.results.boards.overall import Column
from submissions.domain.results.boards.rows import Row
from submissions.domain.results.table_rows import UNRANKED_IN_WORDS, Unranked
from submissions.domain.rules import boards, participation
from submissions.domain.rules.boards import Method, Selection
from submissions.domain.rules.visibility import Viewer
from submissions.models import Board, Corpus, Part, Round

MOST_NAMED_CORPORA = 3


@dataclass(frozen=True)
class BoardTable:
    board: Board | None  # Without one there are no overall figures, and no method.
    method: Method | None
    track: str
    rounds: list[Round]  # One for each column.
    columns: list[Column]
    left_out: list[Corpus]  # The board's corpora that do not have this track.
    content: Content
    trailing: Trailing | None = None
    is_of_later_round: bool = False  # Among the official tables: its address and its files name its round.

    @property
    def title(self) -> str:
        return title_of(self.board)

    @property
    def name(self) -> str:
        """For its files."""
        name = f"board-{self.board.slug}-{self.track}" if self.board else f"by-corpus-{self.track}"
        return f"{name}-{self.round}" if self.is_of_later_round else name

    @property
    def corpora(self) -> list[Corpus]:
        return [column.edition.corpus for column in self.columns]

    @property
    def scopes(self) -> stamps.Scopes:
        return stamps.scopes(self.corpora, list(dict.fromkeys(self.rounds)))

    @property
    def round(self) -> Round:
        """Its corpora can have official rounds of their own. This is the one that opens last."""
        return max(self.rounds, key=lambda round: round.opens_at)

    @property
    def has_one_round(self) -> bool:
        return len(set(self.rounds)) == 1

    @property
    def is_live(self) -> bool:
        return any(column.edition.is_live for column in self.columns)

    @property
    def is_on_other_units(self) -> bool:
        """Whether a corpus's scores leave its live share out."""
        return any(column.edition.part == Part.FINAL for column in self.columns)

    @property
    def is_optimistic(self) -> bool:
        pairs = zip(self.rounds, self.columns, strict=True)
        return any(standings.is_optimistic(round, column.edition) for round, column in pairs)

    @cached_property
    def metric(self) -> Metric | None:
        return overall.metric(self.method, self.columns) if self.method else None

    @property
    def shared_metric(self) -> Metric | None:
        """The metric that ranks every corpus, if one does."""
        first, *others = (column.edition.ranking for column in self.columns)
        is_shared = all((other.label, other.sign) == (first.label, first.sign) for other in others)
        return first if is_shared else None

    @property
    def is_weighted(self) -> bool:
        return len({column.weight for column in self.columns}) > 1

    @cached_property
    def ranked_rows(self) -> list[Row]:
        return [row for row in self.content.rows if row.rank]

    def why_unranked(self, row: Row) -> str:
        """Empty for a ranked team, and where there is no ranking to be left out of."""
        if row.notes:
            return gettext(UNRANKED_IN_WORDS[Unranked.EXCLUDED])
        if row.rank or self.board is None:
            return ""
        lacking = [name for name, cell in zip(self.short_names, row.cells, strict=True) if cell is None]
        if len(lacking) > MOST_NAMED_CORPORA:
            message = gettext("Not ranked: runs in only %(number)s of the %(total)s corpora")
            return message % {"number": len(row.cells) - len(lacking), "total": len(row.cells)}
        return gettext("Not ranked: no run in %(corpora)s") % {"corpora": listed(lacking)} if lacking else ""

    @cached_property
    def short_names(self) -> list[str]:
        """For the columns' headings. The task is named only where two corpora share a slug."""
        slugs = [corpus.slug for corpus in self.corpora]
        return slugs if len(set(slugs)) == len(slugs) else [str(corpus) for corpus in self.corpora]

    @property
    def long_names(self) -> list[str]:
        """What the short names stand for."""
        has_one_task = len({corpus.task for corpus in self.corpora}) == 1
        return [corpus.title if has_one_task else corpus.full_title for corpus in self.corpora]


def title_of(board: Board | None) -> str:
    return board.title if board else gettext("Teams by corpus")


def official(viewer: Viewer, *, only_boards: bool = False) -> list[BoardTable]:
    """The final ones: each board in each track, then all the corpora in each. Later official rounds follow."""

    def visible(round: Round | None) -> list[Selection]:
        selections = boards.visible(viewer, round, live=False)
        return [selection for selection in selections if selection.board or not only_boards]

    tables = _in_each_track(viewer, visible(None))
    for round in viewer.bakeoff.official_rounds:
        selections = [
            selection
            for selection in visible(round)
            if any(corpus.main_round != round for corpus in selection.weights)
        ]
        tables += [replace(table, is_of_later_round=True) for table in _in_each_track(viewer, selections)]
    return tables


def _in_each_track(viewer: Viewer, selections: list[Selection]) -> list[BoardTable]:
    tables = [
        find(viewer, selection, track) for selection in selections for track in selection.tracks(viewer)
    ]
    return [table for table in tables if table]


def find(viewer: Viewer, selection: Selection, track: str, *, may_trail: bool = False) -> BoardTable | None:
    """None if none of the corpora has the track. The selection is one that the viewer may see."""
    board = selection.board
    with_track = {corpus for corpus, its_track in participation.corpus_tracks(viewer) if its_track == track}
    weights = {corpus: weight for corpus, weight in selection.weights.items() if corpus in with_track}
    if not weights:
        return None
    rounds = [selection.sources[corpus][0] for corpus in weights]
    editions = [selection.sources[corpus][1] for corpus in weights]
    columns = [Column(edition, weights[edition.corpus]) for edition in editions]
    method = boards.method(board, editions) if board else None

    sources = list(zip(columns, rounds, strict=True))
    found = content.get(sources, track, method, viewer.shows_names(), may_trail=may_trail)
    left_out = [corpus for corpus in selection.weights if corpus not in weights]
    return BoardTable(board, method, track, rounds, columns, left_out, found.value, found.trailing)
