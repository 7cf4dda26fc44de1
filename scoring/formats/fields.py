"""Where a text's lines and white-space-separated fields lie, found without a loop over them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Bools, Codes, Ints, intern, ranges, to_codes, to_text
from scoring.formats import lines

LINE_FEED = 10
# U+3000 is the last white-space character, so the final entry stands for all that follow it.
IS_SOLID = np.array([not chr(code).isspace() for code in range(0x3002)])
BLOCK = 2**14
LONG_FIELD = 20


def are_solid(codes: Codes) -> Bools:
    """Whether each is anything but white space. In blocks, since `take` first widens its codes to 8 bytes."""
    solid = np.empty(len(codes), dtype=bool)
    for start in range(0, len(codes), BLOCK):
        IS_SOLID.take(codes[start : start + BLOCK], mode="clip", out=solid[start : start + BLOCK])
    return solid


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
        solid = are_solid(codes)
        is_edge = solid.copy()
        is_edge[1:] ^= solid[:-1]
        edges = np.flatnonzero(is_edge)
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

    def solid_codes(self) -> Codes:
        """A mask copies a stretch at a time, which is quicker only where the fields are long."""
        has_long_fields = len(self.codes) > LONG_FIELD * len(self.starts)
        return self.codes[self.solid] if has_long_fields else self.codes.compress(self.solid)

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
