"""What a run's summaries have in common with one reference's, for each kind of ROUGE."""

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from scoring.arrays import Ints
from scoring.tasks.texts import lcs
from scoring.tasks.texts.inventory import Inventory
from scoring.tasks.texts.rouge_tokens import Summaries

NO_WORD = np.uint32(2**32 - 1)  # No run has this symbol.


class Reference:
    def __init__(self, summaries: Summaries) -> None:
        self.lengths = summaries.lengths
        self._is_divided = summaries.is_divided
        symbols, segments, is_end = summaries.symbols, summaries.segments, summaries.is_end
        self._words = Inventory.of_words(segments, symbols)
        numbers = self._words.find(segments, symbols)
        following = np.append(np.where(is_end[:-1] | is_end[1:], NO_WORD, symbols[1:]), NO_WORD)
        self._pairs = Inventory(numbers, following, self._words.bounds)
        self._spelled = self._words.spelled(numbers, segments)
        self._sentences = lcs.Sentences(summaries, numbers)

    def hits(self, run: Summaries, rows: slice) -> Ints:
        """By segment: the shared pairs of words, words, subsequence, and subsequences of sentences."""
        numbers = self._words.find(run.segments, run.symbols)
        is_shared = numbers > 0
        [shared] = is_shared.nonzero()
        shared_numbers = numbers.take(shared)
        counts = self._words.counted(shared_numbers, rows)
        in_words = self._words.matches(counts, rows) - 1  # END always matches.
        pairs = self._pairs.find(shared_numbers[:-1], run.symbols[1:].take(shared[:-1]))
        in_pairs = self._pairs.matches(self._pairs.counted(pairs.compress(pairs > 0), rows), rows)
        spelled = self._words.spelled(shared_numbers, run.segments.take(shared))
        whole = cpdist(self._spelled[rows], spelled, scorer=LCSseq.similarity, dtype=np.int64)

        # Two summaries of one sentence each have just the subsequence that was found.
        is_divided = self._is_divided[rows] | run.is_divided
        by_sentence = whole * ~is_divided
        is_chosen = is_shared & ~run.is_end & is_divided.repeat(run.lengths + 1)
        if is_chosen.any():
            used = self._words.counted(self._sentences.on_subsequences(run, numbers, is_chosen, rows), rows)
            by_sentence += self._words.matches(np.minimum(used, counts), rows)
        return np.array([in_pairs, in_words, whole, by_sentence])
