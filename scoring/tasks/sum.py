"""Summarization: ROUGE as rouge-score computes it, with a plain mean over summaries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from scoring.arrays import Floats, Ints, Numbers, ratio
from scoring.messages import gettext_noop
from scoring.refusal import naming
from scoring.tasks.base import Cut, Metric, TestSet, Truth, option
from scoring.tasks.parts import line_task
from scoring.tasks.parts.line_task import LineTask
from scoring.tasks.segments import scripts
from scoring.tasks.texts import rouge_tokens, tokens
from scoring.tasks.texts.rouge import Reference
from scoring.tasks.texts.rouge_tokens import SENTENCE_MARK, Summaries

KINDS = {  # In the order of the tally's columns.
    "rouge2": ("ROUGE-2", gettext_noop("F of the overlap with the reference in pairs of words.")),
    "rouge1": ("ROUGE-1", gettext_noop("F of the overlap with the reference in words.")),
    "rougeL": (
        "ROUGE-L",
        gettext_noop("F of the overlap with the reference in the longest common subsequence."),
    ),
    "rougeLsum": (
        "ROUGE-Lsum",
        gettext_noop(
            "F of the overlap with the reference in longest common subsequences, sentence by sentence."
        ),
    ),
}
PARTS = ("", "_recall", "_precision")
BLOCK_CHARACTERS = 2**20
UNCOUNTED = np.array([[1], [0], [0], [0]])  # By kind: a summary has one pair fewer than it has words.


class Block:
    """The references of some segments. Each block is indexed by itself, which bounds the memory that it takes."""

    def __init__(self, texts: list[list[str]], rows: slice, stem: bool, other_marks: bool) -> None:
        texts = [lines[rows] for lines in texts]
        self._rows = rows
        self._tokenizer, references = rouge_tokens.read_references(texts, stem, other_marks)
        self._references = list(map(Reference, references))

    def scores(self, run: list[str]) -> list[Floats]:
        """The tally's columns for its segments of the run, a batch at a time."""
        return [self._best_scores(lines, rows) for rows, lines in tokens.batches(run[self._rows])]

    def _best_scores(self, lines: Sequence[str], rows: slice) -> Floats:
        """Each kind of ROUGE takes the reference with the best F."""
        run = self._tokenizer.read(lines, rows)
        best, *others = (_scores(reference, run, rows) for reference in self._references)
        for scores in others:
            best = np.where(scores[0] > best[0], scores, best)
        return best.reshape(-1, len(lines))


@dataclass(frozen=True)
class References:
    blocks: list[Block]
    checksums: Ints  # By reference and segment, for a part's signature. Symbols depend on other segments.


@dataclass(frozen=True, kw_only=True)
class Summarization(LineTask[References]):
    name = "sum"
    title = gettext_noop("Summarization")
    version = 3
    ranking = "rouge2"
    bytes_per_character = 30
    ranking_columns = 2
    line_break = SENTENCE_MARK
    scores_blank_end = True
    run_format = gettext_noop(
        "A run has one summary for each line of the input, in order, with <n> between its sentences."
    )

    stem: bool = option(False, "Compare English words by their Porter stems.")

    def prepare(self, test_set: TestSet) -> Truth[References]:
        texts, test_input, warnings = line_task.read_references(test_set)
        with naming(test_set.truth.name):
            scripts.refuse_other_language(self.language, texts[0])
        sizes = np.sum([tokens.sizes_of(lines) for lines in texts], axis=0)
        other_marks = not self.roles.is_plain
        blocks = [
            Block(texts, rows, self.stem, other_marks) for rows in tokens.blocks(sizes, BLOCK_CHARACTERS)
        ]
        weights = np.ones(len(texts[0]))
        settings = {"references": len(texts)}
        checksums = np.array([list(map(crc32, map(str.encode, lines))) for lines in texts])
        answers = References(blocks, checksums)
        return Truth(answers, test_input, weights, warnings=warnings, settings=settings)

    def tally(self, answers: References, run: list[str], notices: list[str]) -> Numbers:
        counts = np.ones(answers.checksums.shape[1])
        counts[-1] += len(run) - len(counts)  # Summaries against the truth's blank last lines score 0.
        scores = [batch for block in answers.blocks for batch in block.scores(run)]
        return np.vstack((counts, np.hstack(scores))).T

    def cut(self, answers: References, rows: Ints) -> Cut[References, list[str]]:
        return Cut(answers, signed=[answers.checksums[:, rows]])

    def compute(self, answers: References, sums: Floats) -> Mapping[str, Floats]:
        keys = [kind + part for part in PARTS for kind in KINDS]
        return dict(zip(keys, ratio(sums[1:], sums[0], otherwise=np.nan), strict=True))

    def describe(self, answers: References) -> Sequence[Metric]:
        return [
            *(Metric(key, name, meaning) for key, (name, meaning) in KINDS.items()),
            *(
                Metric(f"{key}_recall", f"{name} R", gettext_noop("The recall behind that F."))
                for key, (name, _) in KINDS.items()
            ),
            *(
                Metric(f"{key}_precision", f"{name} P", gettext_noop("The precision behind that F."))
                for key, (name, _) in KINDS.items()
            ),
        ]


def _scores(reference: Reference, run: Summaries, rows: slice) -> Floats:
    """F, recall and precision, by kind and segment."""
    hits = reference.hits(run, rows)
    recall = hits / np.maximum(reference.lengths[rows] - UNCOUNTED, 1)
    precision = hits / np.maximum(run.lengths - UNCOUNTED, 1)
    # Written as rouge-score does, since rounding decides between references that tie.
    return np.array([ratio(2 * precision * recall, precision + recall), recall, precision])
