"""Measuring JSON before it is parsed. A list costs two characters in a file, and about a hundred bytes in memory."""

from typing import NamedTuple

import numpy as np

from scoring import limits
from scoring.arrays import to_narrow_codes
from scoring.formats.lines import CHUNK_CHARACTERS

# With so few brackets, or so much text for each, parsing takes little more memory than the text.
FEW = 20_000
SPARSE_CHARACTERS = 16
CHUNK_BYTES = 2**18
OTHER_BYTES = bytes(set(range(256)) - set(b'"[]{}'))
STEPS = np.zeros(256, np.int8)
STEPS[list(b"[{")] = 1
STEPS[list(b"]}")] = -1


class Excess(NamedTuple):
    is_too_deep: bool = False
    is_too_many: bool = False


NO_EXCESS = Excess()


def most_in(text: str) -> int:
    """Lists and objects."""
    return limits.JSON_LISTS + len(text) // SPARSE_CHARACTERS


def excess(text: str) -> Excess:
    """The first limit that the text passes. A text that is cheap to parse is not measured."""
    if len(text) < FEW or _openings(text) < max(FEW, len(text) // SPARSE_CHARACTERS):
        return NO_EXCESS
    data = text.encode(errors="replace")
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(data.translate(None, OTHER_BYTES), np.uint8)
    depth = opened = 0
    starts_in_string = False
    for start in range(0, len(marks), CHUNK_BYTES):
        chunk = marks[start : start + CHUNK_BYTES]
        is_in_string = np.logical_xor.accumulate(chunk == ord('"')) ^ starts_in_string
        steps = STEPS.take(chunk) * ~is_in_string
        depths = depth + np.cumsum(steps, dtype=np.int32)
        opened += int(np.count_nonzero(steps > 0))
        if depths.max() > limits.NESTING:
            return Excess(is_too_deep=True)
        if opened > most_in(text):
            return Excess(is_too_many=True)
        depth = int(depths[-1])
        starts_in_string = bool(is_in_string[-1])
    return NO_EXCESS


def _openings(text: str) -> int:
    """With those in strings. `str.count` takes several times as long."""
    found = 0
    for start in range(0, len(text), CHUNK_CHARACTERS):
        codes = to_narrow_codes(text[start : start + CHUNK_CHARACTERS])
        found += int(np.count_nonzero((codes == ord("[")) | (codes == ord("{"))))
    return found
