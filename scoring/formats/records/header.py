"""Finds a table's header below any titles."""

import re
from collections.abc import Collection
from itertools import compress
from operator import eq

TITLE_ROWS = 10  # The header must be among this many first rows.
ID_NAME = re.compile(
    r"#?(?:[a-z]+[ _.-])?(?:id|uid|guid|uuid|qid|idx|index|key)|(?:tweet|doc|item|pair|row)id|"
    r"(?-i:[A-Za-z]*[a-z](?:ID|Id))|编号|編號",
    re.I,
)
LABEL_NAME = re.compile(
    r"(?:(?:gold|true|predicted|pred)[ _.-]?)?(?:labels?|class|category)|predictions?|predicted|pred|target|gold|"
    r"标签|標籤|类别|類別",
    re.I,
)
TEXT_NAME = re.compile(
    r"(?:text|sentence)_?[12ab]?|tweet|review|comment|content|premise|hypothesis|question|文本|句子", re.I
)
FLAGS = frozenset({"0", "1", "0.0", "1.0", "False", "True"})

Cells = tuple[str, ...]


def find(top: list[Cells], names: Collection[str] = ()) -> int | None:
    """The header's place among a table's first rows, if it has one."""
    if len(top) > 1 and top[0] == ("", "0") and top[1][0].isdecimal():  # As pandas heads an unnamed column.
        return 0
    if len(top) > 1 and _numbers_flag_columns(top[0], top[1:]):
        return 0
    by_names = find_by_names(top, names)
    if by_names is not None:
        return by_names
    # With unfamiliar names, the header is the row above a column of ids or numbers.
    for place, cells in enumerate(top[: min(TITLE_ROWS, len(top) - 1)]):
        if _opens_table(place, top) and _heads_numbers(cells, top[place + 1 :]):
            return place
    return None


def find_by_names(rows: list[Cells], names: Collection[str] = ()) -> int | None:
    """The first row that names both the ids and the answers, or else a likely one with any known name."""
    top = rows[:TITLE_ROWS]
    expected = {name.casefold() for name in names if not name.isdecimal()}

    def names_answers(cells: Cells) -> bool:
        return _has_name(cells, LABEL_NAME) or any(cell.casefold() in expected for cell in cells)

    for place, cells in enumerate(top):
        if _has_name(cells, ID_NAME) and names_answers(cells) and _is_widest(place, top):
            return place
    for place, cells in enumerate(top):
        is_named = _has_name(cells, ID_NAME) or _has_name(cells, TEXT_NAME) or names_answers(cells)
        if is_named and _opens_table(place, top):
            return place
    return None


def _numbers_flag_columns(names: Cells, rows: list[Cells]) -> bool:
    """pandas heads a matrix of 0 and 1 with the numbers of its columns."""
    first = names.index("0") if "0" in names else len(names)
    numbers = names[first:]
    is_counting = len(numbers) > 2 and numbers == tuple(map(str, range(len(numbers))))
    return is_counting and all(len(cells) == len(names) and FLAGS.issuperset(cells[first:]) for cells in rows)


def _has_name(cells: Cells, pattern: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(cell) for cell in cells if len(cell) < 100)


def _opens_table(place: int, rows: list[Cells]) -> bool:
    """A header's names are no numbers, and do not recur below it."""
    names = rows[place]
    recurs = any(_shares_a_cell(names, cells) for cells in rows[place + 1 :])
    is_title = not any(names[1:]) and _filled(rows[-1]) > 1
    return _is_widest(place, rows) and not (recurs or is_title or any(map(str.isdigit, names)))


def _is_widest(place: int, rows: list[Cells]) -> bool:
    """Only narrower rows lie above it, unless it is beyond doubt the header."""
    above = rows[:place]
    is_narrower = all(_filled(cells) < _filled(rows[place]) for cells in above)
    return is_narrower or (_has_name(rows[place], ID_NAME) and _has_name(rows[place], LABEL_NAME))


def _heads_numbers(names: Cells, rows: list[Cells]) -> bool:
    if len(names) == 1 and " " in names[0]:
        return False
    columns = zip(names, *rows, strict=False)
    return any(not _has_digit(name) and all(map(_is_code, cells)) for name, *cells in columns)


def _is_code(cell: str) -> bool:
    return _has_digit(cell) and " " not in cell


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _filled(cells: Cells) -> int:
    return len(cells) - cells.count("")


def _shares_a_cell(names: Cells, cells: Cells) -> bool:
    return any(compress(names, map(eq, names, cells)))
