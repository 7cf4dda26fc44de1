"""The words of a reference that lie on a longest common subsequence with some sentence of a run, for ROUGE-Lsum.

A reference has a bit for each word, and a spare one before each sentence, which stops carries. Each sentence of the
run has a lane with a copy of these bits. A level holds the lanes side by side, with the bits that match each
sentence's nth word. So one addition takes all the pairs of sentences a word further.
"""

from typing import NamedTuple

import numpy as np

from scoring.arrays import Bools, Ints, Numbers, bounds_of, compact, ranges
from scoring.tasks.texts.rouge_tokens import Summaries
from scoring.tasks.texts.tokens import blocks
from scoring.tasks.texts.walk import Walk

BLOCK_BYTES = 2**18  # Of the levels that are held at a time.


class Steps(NamedTuple):
    """The words of a run that the reference has. The others need no level."""

    numbers: Ints  # In the reference's inventory.
    precedes_gap: Bools  # Whether the sentence goes on with a word that the reference lacks.
    places: Ints  # Where the word's lane begins, in the bytes of all the levels.

    def between(self, start: int, end: int) -> "Steps":
        is_inside = (start <= self.places) & (self.places < end)
        return Steps(self.numbers[is_inside], self.precedes_gap[is_inside], self.places[is_inside] - start)


class Sentences:
    """Of one reference. Its bits are kept in bytes, a whole number of them for each summary."""

    def __init__(self, summaries: Summaries, numbers: Ints) -> None:
        # END opens a sentence too, so each summary ends in spare bits.
        bits = np.arange(len(numbers)) + summaries.opens_sentence.cumsum()
        first_bits = np.append(0, bits[summaries.is_end] + 1)
        self._widths = (np.diff(first_bits) + 7) // 8
        self._bounds = bounds_of(self._widths)
        is_word = ~summaries.is_end
        numbers, segments = numbers[is_word], summaries.segments[is_word]
        bits = bits[is_word] - first_bits[segments]
        self._numbers = np.zeros(8 * self._bounds[-1], dtype=compact(numbers).dtype)
        self._numbers[8 * self._bounds[segments] + bits] = numbers
        self._word_bits = np.packbits(self._numbers > 0, bitorder="little")
        # A piece is a byte of a summary, with the bits that one number has in it.
        words = np.sort(numbers << 32 | bits)
        [firsts] = np.diff(words >> 3, prepend=-1).nonzero()
        pieces = words.take(firsts)
        self._piece_places = compact(pieces.astype(np.uint32) >> 3)
        self._piece_bits = np.add.reduceat(1 << (words & 7), firsts).astype(np.uint8)
        self._piece_bounds = compact(bounds_of(np.bincount(pieces >> 32)))

    def on_subsequences(self, run: Summaries, numbers: Ints, is_chosen: Bools, rows: slice) -> Ints:
        """The numbers of the reference's words that lie on a subsequence with the chosen words of the run."""
        [positions] = is_chosen.nonzero()
        numbers = numbers.take(positions)
        precedes_gap = ~(is_chosen | run.opens_sentence)[1:].take(positions)
        # A lane for each sentence that has such words, with a level for each.
        bounds = positions.searchsorted(run.opens_sentence.nonzero()[0])
        [filled] = (bounds[1:] > bounds[:-1]).nonzero()
        starts, ends = bounds[filled], bounds[filled + 1]
        heights = ends - starts
        segments = run.segments[positions[starts]]
        first_bit, last_bit = 8 * self._bounds[rows.start], 8 * self._bounds[rows.stop]
        is_used = np.zeros(last_bit - first_bit, dtype=bool)
        for lanes in blocks(heights * self._widths[segments], BLOCK_BYTES):
            words = slice(starts[lanes.start], ends[lanes.stop - 1])
            bits = self._used_bits(segments[lanes], heights[lanes], numbers[words], precedes_gap[words])
            is_used[bits - first_bit] = True
        return self._numbers[first_bit:last_bit].compress(is_used).astype(np.intp)

    def _used_bits(self, segments: Ints, heights: Ints, numbers: Ints, precedes_gap: Bools) -> Ints:
        """Of some lanes, as places among all the bits of the reference."""
        # The tallest lanes come first, so that each level is the front of the one before it.
        order = (-heights).argsort()
        segments = segments[order]
        widths = self._widths[segments]
        lane_bounds = bounds_of(widths)
        lane_starts = np.empty_like(order)
        lane_starts[order] = lane_bounds[:-1]
        level_widths = lane_bounds[len(heights) - np.bincount(heights).cumsum()[:-1]]
        levels = np.arange(len(numbers)) - bounds_of(heights)[:-1].repeat(heights)
        places = bounds_of(level_widths).take(levels) + lane_starts.repeat(heights)
        reference_bytes = ranges(self._bounds[segments], widths)
        walk = Walk(self._word_bits.take(reference_bytes))
        self._walk(walk, Steps(numbers, precedes_gap, places), level_widths)
        used = walk.used()
        return 8 * reference_bytes.take(used >> 3) + (used & 7)

    def _walk(self, walk: Walk, steps: Steps, widths: Ints) -> None:
        """An enormous sentence is taken in parts. Only the state before each is kept, and the rest is made again."""
        parts = blocks(widths, BLOCK_BYTES)
        bounds = bounds_of(widths)

        def matches_in(part: slice) -> tuple[Numbers, Numbers]:
            start, end = bounds[part.start], bounds[part.stop]
            return self._matches(steps.between(start, end) if len(parts) > 1 else steps, end - start)

        states = [walk.first_state]
        for part in parts[:-1]:
            matches, _stopping = matches_in(part)
            state, _gainless = walk.forward(states[-1], matches, widths[part].tolist())
            states.append(state)
        for part in reversed(parts):
            matches, stopping = matches_in(part)
            _state, gainless = walk.forward(states.pop(), matches, widths[part].tolist())
            walk.back(matches, stopping | ~gainless, widths[part].tolist())

    def _matches(self, steps: Steps, size: int) -> tuple[Numbers, Numbers]:
        """The bits that match in some levels, and those of them that the way back cannot pass.

        A word that matches nothing leads the way back past the matches of the word before it that gain nothing.
        """
        firsts = self._piece_bounds.take(steps.numbers).astype(np.intp)
        counts = self._piece_bounds[1:].take(steps.numbers) - firsts
        step_of_piece = np.arange(len(counts)).repeat(counts)
        pieces = np.arange(len(step_of_piece)) + (firsts + counts - counts.cumsum()).take(step_of_piece)
        places = steps.places.take(step_of_piece) + self._piece_places.take(pieces)
        bits = self._piece_bits.take(pieces)
        matches, stopping = np.zeros((2, size), dtype=np.uint8)
        matches[places] = bits
        stopping[places] = bits * ~steps.precedes_gap.take(step_of_piece)
        return matches, stopping
