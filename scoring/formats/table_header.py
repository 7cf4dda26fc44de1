"""Finds a table's header below any titles, and its columns of ids and labels."""

import re

from scoring.messages import gettext as _
from scoring.messages import listed, paragraph
from scoring.refusal import Refusal, quote

TITLE_ROWS = 10  # The header must be among this many first rows.
ID_NAME = re.compile(
    r"(?:[a-z]+[ _.-])?(?:id|uid|guid|idx|index|key)|(?:tweet|doc|item|pair|row)id|编号|編號", re.I
)
LABEL_NAME = re.compile(
    r"(?:(?:gold|true|predicted|pred)[ _.-]?)?(?:label|class|category)|prediction|predicted|pred|target|gold|"
    r"标签|標籤|类别|類別",
    re.I,
)

Cells = tuple[str, ...]


def find(top: list[Cells]) -> int | None:
    """The header's place among a table's first rows, if it has one."""
    by_names = find_by_names(top)
    if by_names is not None:
        return by_names
    # With unfamiliar names, the header is the row above the first id that has a digit.
    without_digit = [place for place, cells in enumerate(top) if not any(map(str.isdigit, cells[0]))]
    if not without_digit:
        return None
    place = without_digit[-1]
    return place if place < min(TITLE_ROWS, len(top) - 1) and _opens_table(place, top) else None


def find_by_names(rows: list[Cells]) -> int | None:
    """The first row that names both the ids and the labels, or else a likely one that names either."""
    top = rows[:TITLE_ROWS]
    for place, cells in enumerate(top):
        if _has_name(cells, ID_NAME) and _has_name(cells, LABEL_NAME):
            return place
    for place, cells in enumerate(top):
        if (_has_name(cells, ID_NAME) or _has_name(cells, LABEL_NAME)) and _opens_table(place, top):
            return place
    return None


def id_column(header: list[str] | None) -> int:
    if not header:
        return 0
    named = [place for place, name in enumerate(header) if ID_NAME.fullmatch(name)]
    exact = [place for place in named if header[place].lower() == "id"]
    others = [place for place, name in enumerate(header) if name and not LABEL_NAME.fullmatch(name)]
    return (exact or named or others or [0])[0]


def label_column(header: list[str] | None, width: int, id_place: int, line: int) -> int:
    others = [place for place in range(width) if place != id_place and (header is None or header[place])]
    named = [place for place in others if header and LABEL_NAME.fullmatch(header[place])]
    candidates = named or others
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        cause = _("The table has only one column, so ids or labels are missing.")
    elif header:
        names = listed(quote(header[place]) for place in candidates[:5])
        cause = _("It is unclear which column holds the labels: {names}.").format(names=names)
    else:
        cause = _("The table has {width} columns and no header.").format(width=width)
    raise Refusal(paragraph(cause, _("It needs a column named id and one named label.")), line=line)


def _has_name(cells: Cells, pattern: re.Pattern[str]) -> bool:
    return any(map(pattern.fullmatch, cells))


def _opens_table(place: int, rows: list[Cells]) -> bool:
    """A header has only narrower rows above it, and its names are no numbers and do not recur below it."""
    names = rows[place]
    is_widest = all(_filled(cells) < _filled(names) for cells in rows[:place])
    recurs = any(_shares_a_cell(names, cells) for cells in rows[place + 1 :])
    return is_widest and not recurs and not any(map(str.isdigit, names))


def _filled(cells: Cells) -> int:
    return len(cells) - cells.count("")


def _shares_a_cell(names: Cells, cells: Cells) -> bool:
    return any(name and name == cell for name, cell in zip(names, cells, strict=False))
