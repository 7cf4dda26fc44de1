"""Ranked lists: which relevant documents a run ranks too low, or does not list."""

import numpy as np

from scoring.arrays import Bools, Floats, Ints
from scoring.messages import gettext_noop
from scoring.tasks.ranked.judgements import Judgements
from scoring.tasks.ranked.lists import Lists
from scoring.tasks.ranked.measures import COLUMNS
from scoring.tasks.reviews.base import (
    RUN,
    TRUTH,
    Grouping,
    Items,
    Line,
    Mistake,
    Piece,
    Review,
    grouping,
    joined,
)

SHOWN_LISTED = 10
SHOWN_RELEVANT = 20
LOW, MISSED, OMITTED = gettext_noop("ranked too low"), gettext_noop("not listed"), gettext_noop("no list")
KINDS = {
    LOW: gettext_noop("A relevant document is listed below one with a lower grade."),
    MISSED: gettext_noop("A relevant document is not in the query's list."),
    OMITTED: gettext_noop("A relevant document is lost because the run has no list for its query."),
}
# Each group's name, and the fewest relevant documents of a query in it.
SIZES = {"0": 0, "1": 1, "2–5": 2, "6–20": 6, "21–100": 21, "101+": 101}


class ListReviewer:
    def __init__(self, judged: Judgements, places: Ints, texts: list[str], relevant_from: int) -> None:
        """`places` has each judged query's place in the input, and `texts` the input's, if there is one."""
        self.judged = judged
        self.places = places
        self.texts = [texts[place] for place in places] if texts else []
        # The lengths that bound the groups would show which queries are judged, unless all are.
        self.lengths = (
            np.array(list(map(len, self.texts))) if any(texts) and len(texts) == len(places) else None
        )
        self.is_relevant = judged.grades >= relevant_from

    def __call__(self, run: Lists, judgement_of_line: Ints, tally: Floats) -> Review:
        lines, line_ranks = run.ranked()
        queries = run.queries[lines]
        starts = np.searchsorted(queries, self.places)
        ends = np.searchsorted(queries, self.places, side="right")
        found = judgement_of_line[lines]
        is_hit = found >= 0
        grades = np.append(self.judged.grades, 0)[found]
        # With each query's grades far below the last one's, one running minimum does for all.
        shifted = grades - queries * (grades.max() + 1)
        is_low = np.zeros(len(self.is_relevant), dtype=bool)
        is_low[found[is_hit]] = (np.minimum.accumulate(shifted) < shifted)[is_hit]
        ranks = np.zeros(len(self.is_relevant), dtype=np.intp)  # Of each judged document, or 0.
        ranks[found[is_hit]] = line_ranks[is_hit]
        is_wrong = self.is_relevant & (is_low | (ranks == 0))

        def mistake(judgement: int) -> Mistake:
            row = int(self.judged.rows[judgement])
            kind = LOW if ranks[judgement] else MISSED if starts[row] < ends[row] else OMITTED
            given = f"#{ranks[judgement]}" if ranks[judgement] else ""
            place = judgement - int(self.judged.bounds[row])
            return Mistake(row, place, kind, self.judged.documents.text(judgement), given)

        def show(row: int) -> list[Line]:
            places = range(starts[row], min(ends[row], starts[row] + SHOWN_LISTED))
            listed = [
                Piece(run.documents.text(lines[place]), not is_hit[place], f"#{line_ranks[place]}")
                for place in places
            ]
            return [
                self._query_line(row),
                Line(TRUTH, self._relevant_pieces(row, ranks, is_wrong)),
                Line(RUN, _with_ellipsis(listed, ends[row] - starts[row])),
            ]

        title = gettext_noop("Query length, in characters")
        mistakes = list(map(mistake, np.flatnonzero(is_wrong).tolist()))
        return Review(self.lengths, title, self._groupings(tally, ranks), KINDS, mistakes=mistakes, show=show)

    def _groupings(self, tally: Floats, ranks: Ints) -> list[Grouping]:
        rows = len(tally)
        relevant = np.bincount(self.judged.rows[self.is_relevant], minlength=rows)
        by_size = grouping(
            title=gettext_noop("Relevant documents of the query"),
            metric="nDCG@10",
            items=gettext_noop("topics"),
            names=list(SIZES),
            rows=rows,
            true=Items(np.arange(rows), np.digitize(relevant, list(SIZES.values())) - 1),
            credit=tally[:, COLUMNS["ndcg@10"]],
        )
        grades, groups = np.unique(self.judged.grades, return_inverse=True)
        by_grade = grouping(
            title=gettext_noop("Grade"),
            metric=gettext_noop("Share in the first 100"),
            items=gettext_noop("documents"),
            names=[f"{grade:.0f}" for grade in grades],
            rows=rows,
            true=Items(self.judged.rows, groups),
            credit=(ranks > 0) & (ranks <= 100),
            fewest_groups=2,
        )
        return [by_size, by_grade] if by_grade.names else [by_size]

    def _query_line(self, row: int) -> Line:
        parts = (self.judged.query_ids[row], self.texts[row] if self.texts else "")
        return Line(gettext_noop("Query"), [Piece(": ".join(filter(None, parts)))])

    def _relevant_pieces(self, row: int, ranks: Ints, is_wrong: Bools) -> list[Piece]:
        """The best first, each with its rank in the run."""
        first, end = self.judged.bounds[row : row + 2]
        relevant = first + np.flatnonzero(self.is_relevant[first:end])
        pieces = [
            Piece(self.judged.documents.text(at), bool(is_wrong[at]), f"#{ranks[at]}" if ranks[at] else "–")
            for at in relevant[:SHOWN_RELEVANT].tolist()
        ]
        return _with_ellipsis(pieces, len(relevant))


def _with_ellipsis(pieces: list[Piece], total: int) -> list[Piece]:
    return joined([*pieces, Piece("…" if total > len(pieces) else "")], " ")
