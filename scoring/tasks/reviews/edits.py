"""A text beside its reference, as the fewest edits that turn one into the other."""

import numpy as np
from rapidfuzz.distance import Levenshtein

from scoring.arrays import Bools
from scoring.messages import gettext_noop
from scoring.tasks.reviews import base
from scoring.tasks.reviews.base import RUN, TRUTH, Grouping, Items, Line, Mistake, Piece, Review

KIND_OF_EDIT = {
    "replace": gettext_noop("substituted"),
    "delete": gettext_noop("deleted"),
    "insert": gettext_noop("inserted"),
}
KINDS = {
    KIND_OF_EDIT["replace"]: gettext_noop("The run has something else in the place of the truth's."),
    KIND_OF_EDIT["delete"]: gettext_noop("The run leaves out what the truth has."),
    KIND_OF_EDIT["insert"]: gettext_noop("The run adds what the truth does not have."),
}
LONGEST_WORD = 10


class EditReviewer:
    def __init__(
        self, references: list[str], sources: list[str], is_correction: bool, is_unspaced: bool
    ) -> None:
        """Text without spaces is compared by characters, and any other by words."""
        self.references = references
        self.sources = sources
        self.is_correction = is_correction
        self.is_unspaced = is_unspaced

    def __call__(self, run: list[str]) -> Review:
        mistakes = [mistake for row, output in enumerate(run) for mistake in self._mistakes(row, output)]
        lengths = np.array(list(map(len, self.references)))
        title = gettext_noop("Segment length, in characters of the reference")
        return Review(
            lengths,
            title,
            self._groupings(run),
            KINDS,
            mistakes=mistakes,
            show=lambda row: self._show(row, run[row]),
        )

    def _tokens(self, text: str) -> list[str]:
        words = text.split()
        return list(" ".join(words)) if self.is_unspaced else words

    def _mistakes(self, row: int, output: str) -> list[Mistake]:
        true, given = self._tokens(self.references[row]), self._tokens(output)
        return [
            Mistake(
                row,
                edit.src_pos,
                KIND_OF_EDIT[edit.tag],
                "" if edit.tag == "insert" else true[edit.src_pos],
                "" if edit.tag == "delete" else given[edit.dest_pos],
            )
            for edit in Levenshtein.editops(true, given)
        ]

    def _kept(self, outputs: list[str]) -> Bools:
        """For each token of the truth, whether the outputs have it right."""
        pairs = zip(map(self._tokens, self.references), map(self._tokens, outputs), strict=True)
        return np.concatenate([_matches(true, given)[0] for true, given in pairs])

    def _groupings(self, run: list[str]) -> list[Grouping]:
        is_right = self._kept(run)
        rows = np.repeat(np.arange(len(run)), [len(self._tokens(line)) for line in self.references])
        groups = []
        if not self.is_unspaced:
            lengths = np.array(
                [len(word) for line in self.references for word in line.split()], dtype=np.intp
            )
            names = base.length_names(LONGEST_WORD)
            groups.append(
                (gettext_noop("Word length, in characters"), names, base.by_length(lengths, LONGEST_WORD))
            )
        if self.is_correction:
            names = [gettext_noop("Wrong in the input"), gettext_noop("Right in the input")]
            groups.append(
                (gettext_noop("What needed correcting"), names, self._kept(self.sources).astype(np.intp))
            )
        items = gettext_noop("tokens")
        return [
            base.grouping(
                title, gettext_noop("Accuracy"), items, names, len(run), Items(rows, members), is_right
            )
            for title, names, members in groups
        ]

    def _show(self, row: int, output: str) -> list[Line]:
        true, given = self._tokens(self.references[row]), self._tokens(output)
        in_true, in_given = _matches(true, given)
        source = Line(gettext_noop("Source"), [Piece(self.sources[row])])
        return [source, Line(TRUTH, self._marked(true, in_true)), Line(RUN, self._marked(given, in_given))]

    def _marked(self, tokens: list[str], is_right: Bools) -> list[Piece]:
        return base.joined(map(Piece, tokens, (~is_right).tolist()), "" if self.is_unspaced else " ")


def _matches(true: list[str], given: list[str]) -> tuple[Bools, Bools]:
    in_true, in_given = np.zeros(len(true), dtype=bool), np.zeros(len(given), dtype=bool)
    for block in Levenshtein.editops(true, given).as_matching_blocks():
        in_true[block.a : block.a + block.size] = True
        in_given[block.b : block.b + block.size] = True
    return in_true, in_given
