"""Free text beside its references: translations, summaries and answers."""

import re
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np
from rapidfuzz.distance import LCSseq

from scoring.arrays import Floats
from scoring.formats.squad import Question
from scoring.messages import gettext_noop
from scoring.tasks.reviews.base import RUN, Items, Line, Mistake, Piece, Review, grouping, joined

# A Han character or kana, a word of another script, or any other character.
TOKEN = re.compile(r"[^\W\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]+|\s+|.", re.DOTALL)
ANSWER_KINDS = {
    gettext_noop("partly right"): gettext_noop(
        "The answer shares tokens with a true one, but is not exactly it."
    ),
    gettext_noop("wrong"): gettext_noop("The answer shares no token with any true one."),
    gettext_noop("unanswered"): gettext_noop("The run gives no answer to a question that has one."),
    gettext_noop("spurious"): gettext_noop("The run answers a question that has no answer."),
}
# Each group's name, and the fewest tokens of an answer in it.
ANSWER_LENGTHS = {gettext_noop("No answer"): 0, "1": 1, "2": 2, "3–5": 3, "6+": 6}


def beside(references: Sequence[str], output: str, label: str) -> list[Line]:
    """Each reference is marked where it differs from the output, and the output against the closest."""
    given = TOKEN.findall(output)
    lines = []
    closest: set[int] = set()
    for reference in references:
        true = TOKEN.findall(reference)
        in_true: set[int] = set()
        in_given: set[int] = set()
        for block in LCSseq.editops(_folded(true), _folded(given)).as_matching_blocks():
            in_true.update(range(block.a, block.a + block.size))
            in_given.update(range(block.b, block.b + block.size))
        lines.append(Line(label, _marked(true, in_true)))
        closest = max(closest, in_given, key=len)
    return [*lines, Line(RUN, _marked(given, closest))]


class LineReviewer:
    def __init__(self, source: list[str] | None, references: list[list[str]]) -> None:
        self.source = source
        self.references = list(zip(*references, strict=True))  # By segment.

    def __call__(self, run: list[str]) -> Review:
        def show(row: int) -> list[Line]:
            source = [Line(gettext_noop("Source"), [Piece(self.source[row])])] if self.source else []
            references = [text for text in self.references[row] if text.strip()]
            return source + beside(references, run[row], gettext_noop("Reference"))

        mistakes = [
            Mistake(row, 0, gettext_noop("differs"), references[0], " ".join(output.split()))
            for row, (references, output) in enumerate(zip(self.references, run, strict=True))
            if all(output.split() != reference.split() for reference in references)
        ]
        # The source of a summary may be no more than a document's number.
        lengths = np.array([len(next(filter(None, references), "")) for references in self.references])
        title = gettext_noop("Segment length, in characters of the reference")
        return Review(lengths, title, mistakes=mistakes, show=show)


def review_answers(
    questions: list[Question], accepted: list[list[str]], run: list[str], f1: Floats, exact: Floats
) -> Review:
    """`accepted` has each question's answers in their normal form."""

    def kind(row: int) -> str:
        if not run[row].strip():
            return "unanswered"
        if accepted[row] == [""]:
            return "spurious"
        return "partly right" if f1[row] else "wrong"

    def show(row: int) -> list[Line]:
        answers = list(dict.fromkeys(questions[row].answers)) or [""]
        return [
            Line(gettext_noop("Question"), [Piece(questions[row].text)]),
            *beside(answers, run[row], gettext_noop("Answer")),
        ]

    rows = np.arange(len(questions))
    answer_lengths = [len(answers[0].split()) for answers in accepted]
    groups = np.digitize(answer_lengths, list(ANSWER_LENGTHS.values())) - 1
    by_answer = grouping(
        gettext_noop("Answer length, in tokens"),
        "F1",
        gettext_noop("questions"),
        list(ANSWER_LENGTHS),
        len(rows),
        Items(rows, groups),
        f1,
    )
    mistakes = [
        Mistake(row, 0, kind(row), next(iter(questions[row].answers), ""), run[row].strip())
        for row in np.flatnonzero(exact == 0).tolist()
    ]
    lengths = np.array([len(question.text) for question in questions])
    title = gettext_noop("Question length, in characters")
    return Review(lengths, title, [by_answer], ANSWER_KINDS, mistakes=mistakes, show=show)


def _folded(tokens: list[str]) -> list[object]:
    """White space matches nothing, so that it cannot outweigh the words."""
    return [object() if token.isspace() else token.casefold() for token in tokens]


def _marked(tokens: list[str], shared: set[int]) -> list[Piece]:
    differs = [at not in shared and not token.isspace() for at, token in enumerate(tokens)]
    for at in range(1, len(tokens) - 1):  # A space between two marked words joins their marks.
        differs[at] |= tokens[at].isspace() and differs[at - 1] and differs[at + 1]
    stretches = groupby(zip(tokens, differs, strict=True), itemgetter(1))
    return joined(
        Piece("".join(token for token, _ in stretch), is_marked) for is_marked, stretch in stretches
    )
