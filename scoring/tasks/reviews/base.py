"""What a task reports of one run, for the analysis that all tasks share.

Titles, names of groups, kinds and labels stay English here, and are translated whole where they are shown.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scoring.arrays import Ints, Numbers
from scoring.messages import gettext_noop
from scoring.stats.tallies import Tally, counted

MOST_GROUPS = 30
TRUTH, RUN = gettext_noop("Truth"), gettext_noop("Run")
SENTENCE_CHARACTERS = gettext_noop("Sentence length, in characters")
SENTENCE_TOKENS = gettext_noop("Sentence length, in tokens")


class Mistake(NamedTuple):
    """Two runs that make the same mistake have equal tuples."""

    row: int
    start: int  # Its place, in the task's own units.
    kind: str
    true: str
    given: str
    items: int = 1  # How many of the truth's items it costs.


class Piece(NamedTuple):
    text: str
    differs: bool = False
    tag: str = ""


class Line(NamedTuple):
    label: str
    pieces: list[Piece]


@dataclass(frozen=True)
class Grouping:
    """Scores by category. Each is 2·right / (true + given): F, or with `given` equal to `true`, a share or a mean."""

    title: str
    metric: str
    items: str  # What is counted, in the plural.
    names: list[str]
    counts: (
        Tally  # Three columns a group: true, given and right. It has room for the most groups, and is sparse.
    )
    is_named_by_data: bool = False  # As by types or classes, which are never translated.
    # The same of some rows alone, whose commonest groups may be others.
    of_rows: Callable[[Ints], "Grouping"] | None = None


@dataclass(frozen=True)
class Review:
    """Only `mistakes` and `show` quote the truth and the run. The other fields are counts."""

    lengths: Ints | None = None  # Of each row's input.
    length_title: str = ""  # Of the scores by those lengths.
    groupings: list[Grouping] = field(default_factory=list)
    kinds: dict[str, str] = field(default_factory=dict)  # Each kind of mistake, and what it means.
    # How often each true class was given as another of the truth's classes.
    confusions: Counter[tuple[str, str]] = field(default_factory=Counter)
    mistakes: list[Mistake] = field(default_factory=list)
    show: Callable[[int], list[Line]] | None = None  # A row of the truth beside the run's.

    def taken(self, rows: Ints) -> "Review":
        """Only these rows, numbered anew. The confusions have no rows, and are left out."""
        groupings = [
            replace(whole.of_rows(rows), is_named_by_data=whole.is_named_by_data)
            for whole in self.groupings
            if whole.of_rows
        ]
        new_row = {row: place for place, row in enumerate(rows.tolist())}
        show = self.show
        return Review(
            None if self.lengths is None else self.lengths[rows],
            self.length_title,
            [kept for kept in groupings if kept.names],
            self.kinds,
            mistakes=[
                mistake._replace(row=new_row[mistake.row])
                for mistake in self.mistakes
                if mistake.row in new_row
            ],
            show=None if show is None else lambda row: show(int(rows[row])),
        )

    def together(self, other: "Review", labels: tuple[Mapping[str, str], Mapping[str, str]]) -> "Review":
        """Two reviews of the same rows as one, with new labels for the lines of each."""

        def show(row: int) -> list[Line]:
            lines = []
            for review, new_labels in zip((self, other), labels, strict=True):
                if review.show:
                    lines += [Line(new_labels[line.label], line.pieces) for line in review.show(row)]
            return lines

        return Review(
            self.lengths,
            self.length_title,
            self.groupings + other.groupings,
            self.kinds | other.kinds,
            self.confusions + other.confusions,
            self.mistakes + other.mistakes,
            show,
        )


class Items(NamedTuple):
    """Words, names or the like: the row and the group of each. A negative group is none."""

    rows: Ints
    groups: Ints


def grouping(
    title: str,
    metric: str,
    items: str,
    names: Sequence[str],
    rows: int,
    true: Items,
    credit: Numbers,
    given: Items | None = None,
    fewest_groups: int = 0,
) -> Grouping:
    """`credit` is how right each true item is. Only the commonest groups of the truth are kept."""
    sizes = np.bincount(true.groups[true.groups >= 0], minlength=len(names))
    kept = np.sort(np.argsort(-sizes, kind="stable")[: min(MOST_GROUPS, np.count_nonzero(sizes))])
    if len(kept) < fewest_groups:
        kept = kept[:0]
    place = np.full(len(names) + 1, -1)
    place[kept] = np.arange(len(kept))

    def entries(members: Items, column: int, amounts: ArrayLike = True) -> tuple[Ints, Ints, Numbers]:
        places = place[members.groups]
        by_member = np.broadcast_to(amounts, places.shape)
        is_counted = (places >= 0) & (by_member != 0)
        return members.rows[is_counted], 3 * places[is_counted] + column, by_member[is_counted]

    def of_rows(chosen: Ints) -> Grouping:
        new_rows = np.full(rows, -1)
        new_rows[chosen] = np.arange(len(chosen))

        def inside(members: Items) -> Items:
            member_rows = new_rows[members.rows]
            return Items(member_rows, np.where(member_rows >= 0, members.groups.astype(np.intp), -1))

        sides = inside(true), credit, given and inside(given)
        return grouping(title, metric, items, names, len(chosen), *sides, fewest_groups)

    parts = zip(entries(true, 0), entries(given or true, 1), entries(true, 2, credit), strict=True)
    counts = counted((rows, 3 * MOST_GROUPS), *map(np.concatenate, parts))
    return Grouping(title, metric, items, [names[group] for group in kept], counts, of_rows=of_rows)


def by_length(lengths: Ints, longest: int) -> Ints:
    return np.minimum(lengths, longest) - 1


def length_names(longest: int) -> list[str]:
    return [*map(str, range(1, longest)), f"{longest}+"]


def joined(pieces: Iterable[Piece], separator: str = "") -> list[Piece]:
    """With the separator between the pieces, and each stretch of unmarked text as one."""
    merged: list[Piece] = []

    def add(piece: Piece) -> None:
        if merged and _is_plain(piece) and _is_plain(merged[-1]):
            piece = Piece(merged.pop().text + piece.text)
        merged.append(piece)

    for piece in pieces:
        if piece.text:
            if merged and separator:
                add(Piece(separator))
            add(piece)
    return merged


def _is_plain(piece: Piece) -> bool:
    return not (piece.differs or piece.tag)
