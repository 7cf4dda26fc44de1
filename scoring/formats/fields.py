"""Where a text's lines and white-space-separated fields lie, found without a loop over them."""

from dataclasses import dataclass

import numpy as np

from scoring.arrays import Bools, Codes, Ints, ranges, to_codes, to_text

LINE_FEED = 10
# U+3000 is the last white-space character, so the final entry stands for all that follow it.
IS_SOLID = np.array([not chr(code).isspace() for code in range(0x3002)])


@dataclass(frozen=True)
class Fields:
    codes: Codes
    solid: Bools
    starts: Ints
    ends: Ints
    line_starts: Ints
    line_bounds: Ints  # Line i holds the fields line_bounds[i] to line_bounds[i + 1].

    @classmethod
    def of(cls, text: str) -> "Fields":
        codes = to_codes(text + "\n")
        solid = IS_SOLID.take(codes, mode="clip")
        edges = np.flatnonzero(np.diff(solid, prepend=False))
        starts = edges[::2].copy()
        line_bounds = np.concatenate(([0], np.flatnonzero(codes == LINE_FEED) + 1))
        return cls(codes, solid, starts, edges[1::2], line_bounds[:-1], np.searchsorted(starts, line_bounds))

    def strings(self, chosen: Ints) -> list[str]:
        # Each field is taken with the white space after it, for one split to part them again.
        starts = self.starts[chosen]
        return to_text(self.codes[ranges(starts, self.ends[chosen] - starts + 1)]).split()
