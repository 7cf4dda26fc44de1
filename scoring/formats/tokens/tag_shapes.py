"""What a column's values show it to be: entity tags, chunk tags, or positions in a word."""

import re
from collections.abc import Callable

import numpy as np

from scoring.arrays import Bools, Ints
from scoring.formats.document import Tags

PREFIXED = re.compile(r"(?P<position>[BIMELSU])(?:[-_](?P<type>.*))?")
SUFFIXED = re.compile(r"(?P<type>.+)-(?P<position>[BIMELSU])")
# B2 and B3 are the second and third characters, in the six-tag scheme.
POSITION = re.compile(r"(?P<position>[BMESI]|[BM][1-3]|[bmesi]\Z)(?:[-_].+)?")
PHRASE = re.compile(r"[BIES]-(?:[NVP][PC]|ADJP|ADVP|SBAR|PRT|CONJP|INTJ|LST|UCP)")
BLANKS = ("", "_", "-")
OUTSIDE = ("O", "o")


def is_entity_tag(tag: str) -> bool:
    return tag in OUTSIDE or bool(PREFIXED.fullmatch(tag.upper()) or SUFFIXED.fullmatch(tag.upper()))


def count(column: Tags, fits: Callable[[str], object]) -> int:
    is_fitting = np.array([bool(fits(name)) for name in column.names], dtype=bool)
    return int(np.count_nonzero(is_fitting.take(column.ids)))


def holds_entities(column: Tags) -> bool:
    """Mostly tags such as B-PER and O, or bare types among many an O."""
    filled = len(column.ids) - count(column, BLANKS.__contains__)
    if count(column, is_entity_tag) > 0.5 * filled:
        return True
    return count(column, "O".__eq__) > 0.3 * filled and len(column.names) < max(10, filled / 5)


def holds_phrases(column: Tags) -> bool:
    """Chunk tags, as CoNLL-2003 has beside its entities."""
    return count(column, PHRASE.fullmatch) > 0.8 * (len(column.ids) - count(column, OUTSIDE.__contains__))


def holds_positions(column: Tags) -> bool:
    """Every token has a place in a word, so none is outside."""
    if not (len(column.ids) and all(map(POSITION.fullmatch, column.names))):
        return False
    return any(name[0] in "BbSs" for name in column.names) and not holds_phrases(column)


def word_openers(positions: Tags, sentences: Ints) -> Bools:
    """Which tokens open a word."""
    letters = [re.split("[-_]", name)[0].upper() for name in positions.names]
    opens: Bools = np.array([letter in ("B", "B1", "S") for letter in letters])[positions.ids]
    closes = np.array([letter in ("E", "S") for letter in letters])[positions.ids]
    opens[1:] |= closes[:-1]
    opens[sentences[:-1]] = True
    return opens
