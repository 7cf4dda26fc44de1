"""The bit-parallel method for longest common subsequences, on many tables that lie side by side.

A level is a column of every table, as one Python integer, which has carries over any length. The levels come as
bytes, one after another, and each may be narrower than the one before.
"""

import numpy as np

from scoring.arrays import Ints, Numbers

MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class Walk:
    """Through the tables, and back along the subsequences that rouge-score picks."""

    def __init__(self, word_bits: Numbers) -> None:
        """A table has a bit for each word of its reference's sentence. Spare bits part the tables."""
        self.first_state = words = int.from_bytes(word_bits.tobytes(), "little")
        last_words = words & ~(words >> 1)
        self._last_words = last_words.to_bytes(len(word_bits), "little").translate(MIRRORED)
        self._width = self._pointers = self._used = 0

    def forward(self, state: int, matches: Numbers, widths: list[int]) -> tuple[int, Numbers]:
        """The last level's state, and all of them. A word's bit is set if it makes the subsequence no longer."""
        from_bytes, match_bytes = int.from_bytes, matches.tobytes()
        states = []
        start = last_width = words = 0
        for width in widths:
            if width != last_width:
                words, last_width = self.first_state & ((1 << 8 * width) - 1), width
            gains = state & from_bytes(match_bytes[start : start + width], "little")
            state = ((state + gains) | (state ^ gains)) & words
            states.append(state.to_bytes(width, "little"))
            start += width
        return state, np.frombuffer(b"".join(states), np.uint8)

    def back(self, matches: Numbers, stops: Numbers, widths: list[int]) -> None:
        """In each table a pointer goes back to the nearest stop. If that matches, it is used and passed.

        The bits are mirrored here, so that a subtraction's borrow finds that stop.
        """
        from_bytes = int.from_bytes
        match_bytes, stop_bytes = matches.tobytes().translate(MIRRORED), stops.tobytes().translate(MIRRORED)
        pointers, used, end = self._pointers, self._used, len(matches)
        for width in reversed(widths):
            if width > self._width:  # More tables have a column here, and each starts at its last word.
                shift = 8 * (width - self._width)
                pointers = pointers << shift | from_bytes(self._last_words[self._width : width])
                used <<= shift
                self._width = width
            level_stops = from_bytes(stop_bytes[end - width : end])
            reached = level_stops & (level_stops ^ (level_stops - pointers))
            taken = reached & from_bytes(match_bytes[end - width : end])
            used |= taken
            pointers = reached + taken
            end -= width
        self._pointers, self._used = pointers, used

    def used(self) -> Ints:
        """The places of the bits on the subsequences."""
        bits = np.unpackbits(np.frombuffer(self._used.to_bytes(self._width), np.uint8))
        return bits.view(bool).nonzero()[0]
