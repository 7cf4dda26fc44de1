"""The form of the ids that replace a truth's own, by which a file that has them is known."""

import re

PREFIX = "x"  # A letter comes first, so that no spreadsheet takes an id for a number.
HEX_DIGITS = 12
NEW_ID = re.compile(rf"{PREFIX}[0-9a-f]{{{HEX_DIGITS}}}(?:-\d+)?", re.I)


def is_new_id(id: object) -> bool:
    return isinstance(id, str) and NEW_ID.fullmatch(id) is not None
