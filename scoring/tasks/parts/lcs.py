"""Longest common subsequences between a run's summaries and one reference's, for ROUGE-L and ROUGE-Lsum."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from scoring.arrays import Ints, Numbers, bounds_of, ranges, to_text
from scoring.tasks.parts.ngrams import END, Stream
from scoring.tasks.parts.rouge_tokens import Summaries

WORD_BITS = 63


class SharedTokens(NamedTuple):
    """The tokens of a text that the reference has in the same segment."""

    positions: Ints
    numbers: Ints


class Reference:
    """Each distinct token of each segment has a number."""

    def __init__(self, summaries: Summaries) -> None:
        stream = summaries.stream
        keys = np.sort(_keys(stream)[stream.symbols != END])
        self._keys = np.append(keys[np.diff(keys, prepend=-1) > 0], np.iinfo(np.int64).max)
        self._bounds = np.searchsorted(self._keys, np.arange(len(stream.bounds)) << 32)
        self._tokens = self.find(stream)
        self._sentences = summaries.sentences[self._tokens.positions]
        self._strings = self._as_strings(self._tokens, summaries)
        self._by_number = np.argsort(self._tokens.numbers, kind="stable")
        self._first = bounds_of(np.bincount(self._tokens.numbers, minlength=self._bounds[-1]))

    def find(self, stream: Stream) -> SharedTokens:
        keys = _keys(stream)
        numbers = np.searchsorted(self._keys, keys)
        positions = np.flatnonzero(self._keys[numbers] == keys)
        return SharedTokens(positions, numbers[positions])

    def whole(self, shared: SharedTokens, run: Summaries) -> Ints:
        """The length of each segment's longest common subsequence."""
        return np.array(list(map(LCSseq.similarity, self._strings, self._as_strings(shared, run))))

    def by_sentence(self, shared: SharedTokens, run: Summaries) -> Ints:
        """The reference's tokens that lie on a subsequence with some sentence of the run, clipped by segment."""
        sentences = run.sentences[shared.positions]
        places = shared.positions - np.searchsorted(run.sentences, sentences)
        lengths = np.bincount(run.sentences)
        is_short = lengths[sentences] <= WORD_BITS
        is_used = np.zeros(len(self._sentences), dtype=bool)
        # A sentence is a bit vector: a machine word, or for a long one a Python integer.
        for chosen, kind in ((is_short, np.uint64), (~is_short, object)):
            if chosen.any():
                bits = np.ones(1, dtype=kind) << places[chosen].astype(kind)
                is_used[self._on_subsequences(sentences[chosen], shared.numbers[chosen], bits, lengths)] = (
                    True
                )
        total = self._bounds[-1]
        hits = np.bincount(self._tokens.numbers[is_used], minlength=total)
        clipped = np.minimum(hits, np.bincount(shared.numbers, minlength=total))
        return np.diff(bounds_of(clipped)[self._bounds])

    def _on_subsequences(self, sentences: Ints, numbers: Ints, bits: Numbers, lengths: Ints) -> Ints:
        # For each sentence of the run and each token in it, the places where it stands.
        order = np.argsort(sentences << 32 | numbers)
        sentences, numbers = sentences[order], numbers[order]
        firsts = np.flatnonzero(np.diff(sentences << 32 | numbers, prepend=-1))
        sentences, numbers = sentences[firsts], numbers[firsts]
        masks = np.add.reduceat(bits[order], firsts)
        # Each occurrence of that token in the reference is a row in the table of that pair of sentences.
        times = self._first[numbers + 1] - self._first[numbers]
        tokens = self._by_number[ranges(self._first[numbers], times)]
        sentences, masks = np.repeat(sentences, times), np.repeat(masks, times)
        order = np.argsort(sentences << 32 | tokens)
        tokens, sentences = tokens[order], sentences[order]
        first_rows = np.flatnonzero(np.diff(sentences << 32 | self._sentences[tokens], prepend=-1))
        return tokens[_trace_back(first_rows, masks[order], lengths[sentences[first_rows]])]

    def _as_strings(self, shared: SharedTokens, summaries: Summaries) -> list[str]:
        segments = summaries.stream.segments()[shared.positions]
        text = to_text((shared.numbers - self._bounds[segments]).astype(np.uint32))
        bounds = np.searchsorted(segments, np.arange(len(self._bounds)))
        return [text[start:end] for start, end in pairwise(bounds.tolist())]


def _keys(stream: Stream) -> Ints:
    return np.asarray(stream.segments() << 32 | stream.symbols)


def _trace_back(first_rows: Ints, masks: Numbers, widths: Ints) -> Ints:
    """The rows on the subsequence that rouge-score picks in each table, all tables a row at a time.

    This is the bit-parallel method for LCS, where a carry marks each cell that exceeds the one above it.
    rouge-score walks back from the last cell. It takes a row if the cell matches or exceeds the one above, and goes
    on from the row's nearest match to the left.
    """
    heights = np.diff(first_rows, append=len(masks))
    tallest_first = np.argsort(-heights)
    first_rows = first_rows[tallest_first]
    still_going = len(heights) - np.cumsum(np.bincount(heights))[:-1]
    full = (np.ones(1, dtype=masks.dtype) << widths[tallest_first].astype(masks.dtype)) - 1
    state = full
    levels = []
    for level, tables in enumerate(still_going.tolist()):
        rows = first_rows[:tables] + level
        matches = masks[rows]
        state = state[:tables]
        both = state & matches
        total = state + both
        levels.append((rows, matches, (total ^ state ^ both) | matches << 1))
        state = (total | (state - both)) & full[:tables]

    remaining = full
    taken = []
    steps = [2**power for power in range(int(widths.max() - 1).bit_length())]
    for rows, matches, takeable in reversed(levels):
        takes = np.flatnonzero(takeable & (remaining[: len(rows)] + 1))
        before = (matches[takes] & remaining[takes]) >> 1
        for step in steps:  # Sets every bit below the highest.
            before |= before >> step
        remaining[takes] = before
        taken.append(rows[takes])
    return np.concatenate(taken)
