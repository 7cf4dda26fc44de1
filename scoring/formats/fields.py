"""Where a text's lines and white-space-separated fields lie, found without a loop over them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Bools, Codes, Ints, intern, ranges, to_codes, to_text
from scoring.formats import lines

LINE_FEED = 10
# U+3000 is the last white-space character, so the final entry stands for all that follow it.
IS_SOLID = np.array([not chr(code).isspace() for code in range(0x3002)])


@dataclass(frozen=True)
class Fields:
    text: str
    first_line: int  # In the whole text, from 1.
    codes: Codes
    solid: Bools  # For each character, whether it is anything but white space.
    starts: Ints
    ends: Ints
    line_starts: Ints
    line_bounds: Ints  # Line i holds the fields line_bounds[i] to line_bounds[i + 1].

    @classmethod
    def of(cls, text: str, first_line: int = 1) -> "Fields":
        codes = to_codes(text + "\n")
        solid = IS_SOLID.take(codes, mode="clip")
        edges = np.flatnonzero(np.diff(solid, prepend=False))
        starts = edges[::2].copy()
        breaks = np.concatenate(([0], np.flatnonzero(codes == LINE_FEED) + 1))
        return cls(
            text, first_line, codes, solid, starts, edges[1::2], breaks[:-1], np.searchsorted(starts, breaks)
        )

    @classmethod
    def in_chunks(cls, text: str) -> Iterator["Fields"]:
        line = 1
        for chunk in lines.chunks(text):
            fields = cls.of(chunk, line)
            yield fields
            line += len(fields.line_starts)

    def interned(self, chosen: Ints) -> tuple[Ints, list[str]]:
        """Number the chosen fields' distinct strings: each field's number, and the strings by number.

        Most tags repeat the one-letter tag before them, O, so no string is made for those.
        """
        starts = self.starts[chosen]
        lone = np.where(self.solid[starts + 1], 0, self.codes[starts])
        is_new = lone == 0
        is_new[:1] = True
        is_new[1:] |= lone[1:] != lone[:-1]
        numbers, names = intern(self.strings(chosen.compress(is_new)))
        return numbers[np.cumsum(is_new) - 1], names

    def strings(self, chosen: Ints) -> list[str]:
        # Each field is taken with the white space after it, for one split to part them again.
        starts = self.starts[chosen]
        return to_text(self.codes[ranges(starts, self.ends[chosen] - starts + 1)]).split()
