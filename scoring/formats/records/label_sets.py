"""The labels of each item, from lists or from columns of 0 and 1."""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from scoring.arrays import Bools, Ints, bounds_of, intern, ranges
from scoring.formats.records import label_fields
from scoring.formats.records.items import Items
from scoring.formats.records.labelled_lines import FASTTEXT_MARK
from scoring.formats.records.printed import without_numpy_types
from scoring.formats.records.table import Records, as_text
from scoring.messages import gettext as _
from scoring.refusal import Refusal, quote

SIGNS = (
    "|;；,，、"  # Of two in one file, the later is part of a label, as in "Doubt;Name calling, labelling".
)
BRACKETS = re.compile(r"\[.*\]|\{.*\}|\(['\"].*\)|set\(\)|\((?:\d+,[\d, ]*)?\)", re.S)
QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
KEY_AND_VALUE = re.compile(rf"({QUOTED.pattern}|\d++): *+([^,]*+)(?:, *+|$)")
UNQUOTED_ARRAY = re.compile(r"(?:[\d.\s]|True|False)*+")
LONGEST_QUOTED = 1000

Split = Callable[[str], Iterable[str]]


@dataclass(frozen=True)
class LabelSets:
    """A pair of a row and a label for each label that an item has, ordered by both and with none twice."""

    count: int
    rows: Ints
    labels: Ints
    names: list[str]
    has_columns: bool = False  # Then `names` has every column's, even one that no item has.

    @classmethod
    def of(
        cls, count: int, rows: Ints, labels: Ints, names: list[str], has_columns: bool = False
    ) -> "LabelSets":
        width = max(1, len(names))
        pairs = np.sort(rows * width + labels)
        distinct_rows, distinct_labels = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], width)
        return cls(count, distinct_rows, distinct_labels, names, has_columns)

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.rows, minlength=self.count)

    def times(self) -> dict[str, int]:
        """How many items have each label."""
        return dict(
            zip(self.names, np.bincount(self.labels, minlength=len(self.names)).tolist(), strict=True)
        )

    def by_item(self) -> list[tuple[str, ...]]:
        names = list(map(self.names.__getitem__, self.labels.tolist()))
        bounds = bounds_of(self.sizes).tolist()
        return [tuple(names[bounds[row] : bounds[row + 1]]) for row in range(self.count)]

    def names_at(self, row: int) -> list[str]:
        start, end = np.searchsorted(self.rows, [row, row + 1])
        return [self.names[label] for label in self.labels[start:end]]

    def first_row(self, name: str) -> int:
        return int(next(iter(self.rows[self.labels == self.names.index(name)]), 0))

    def rows_by_label(self) -> list[Ints]:
        by_label = self.rows[np.argsort(self.labels, kind="stable")]
        return np.split(by_label, np.cumsum(list(self.times().values()))[:-1])

    def taken(self, rows: Sequence[int]) -> "LabelSets":
        if rows == range(self.count):
            return self
        chosen = np.array(rows)
        sizes = self.sizes
        entries = ranges(bounds_of(sizes)[chosen], sizes[chosen])
        new_rows = np.repeat(np.arange(len(chosen)), sizes[chosen])
        return replace(self, count=len(chosen), rows=new_rows, labels=self.labels[entries])

    def renamed(self, split: Split) -> "LabelSets":
        """Each name becomes any number of others. The new names are sorted."""
        parts = [list(split(name)) for name in self.names]
        names = sorted(set(chain.from_iterable(parts)))
        number_of = {name: number for number, name in enumerate(names)}
        numbers = np.fromiter(map(number_of.__getitem__, chain.from_iterable(parts)), np.intp)
        sizes = np.fromiter(map(len, parts), np.intp, len(parts))
        entries = ranges(bounds_of(sizes)[self.labels], sizes[self.labels])
        rows = np.repeat(self.rows, sizes[self.labels])
        return LabelSets.of(self.count, rows, numbers[entries], names, self.has_columns)


def read(items: Items, column_names: Sequence[str] = ()) -> tuple[LabelSets, LabelSets]:
    """The labels that are plainly single, and the texts that may each hold several.

    `column_names` name the places of rows of 0 and 1 that have no header.
    """
    records, places = items.records, items.answer_places
    if len(places) > 1 and all(label_fields.holds_figures(records, place) for place in places):
        flags = np.column_stack([_flags(records, place) for place in places])
        names = _headings(records, places) if records.header else _place_names(len(places), column_names)
        return _of_flags(flags, names), _of_lists([], len(items))
    return _of_cells(records, places, column_names)


def joined(first: LabelSets, second: LabelSets) -> LabelSets:
    rows = np.concatenate((first.rows, second.rows))
    labels = np.concatenate((first.labels, second.labels + len(first.names)))
    both = LabelSets(first.count, rows, labels, first.names + second.names, first.has_columns)
    return both.renamed(lambda name: [name])


def pieces(text: str, sign: str) -> list[str]:
    return [piece.strip() for piece in text.split(None if sign == " " else sign) if piece.strip()]


def _flags(records: Records, place: int) -> Bools:
    cells = records.texts(place)
    kinds = set(cells)
    if kinds <= {"0", "1"}:
        return np.asarray(np.frombuffer("".join(cells).encode(), np.uint8) == ord("1"))
    yes = {cell for cell in kinds if label_fields.flag_of(cell)}
    no = {cell for cell in kinds if label_fields.flag_of(cell) is False}
    # Where 0 is written out, a blank cell is one that was lost.
    if faulty := kinds - yes - no - (set() if no else {""}):
        row = next(row for row, cell in enumerate(cells) if cell in faulty)
        cause = _("The column {name} has {value} where 0 or 1 belongs.")
        raise Refusal(
            cause.format(name=quote(records.name(place)), value=quote(cells[row])), line=records.lines[row]
        )
    return np.fromiter(map(yes.__contains__, cells), bool, len(cells))


def _headings(records: Records, places: list[int]) -> list[str]:
    """The fields of an object, such as labels.joy, are named without it."""
    names = [records.heading(place) or records.name(place) for place in places]
    names[0] = names[0].removeprefix("# ")  # As NumPy opens a header.
    is_nested = all("." in name for name in names) and len({name.partition(".")[0] for name in names}) == 1
    names = [name.partition(".")[2] for name in names] if is_nested else names
    if len(set(names)) < len(names):
        cause = _("The label {name} has two columns.").format(name=quote(max(names, key=names.count)))
        raise Refusal(cause, line=max(1, records.lines[0] - 1))
    return names


def _place_names(count: int, column_names: Sequence[str]) -> list[str]:
    """Without names a label is its place from 0, which is how lists of numbers call it."""
    are_names = len(column_names) == count and not any(map(str.isdecimal, column_names))
    return list(column_names) if are_names else list(map(str, range(count)))


def _of_flags(flags: Bools, names: list[str]) -> LabelSets:
    rows, labels = np.nonzero(flags)
    return LabelSets(len(flags), rows, labels, names, has_columns=True)


def _of_lists(lists: Sequence[Sequence[str]], count: int) -> LabelSets:
    """The lists of one field, and then those of the next."""
    labels, names = intern(chain.from_iterable(lists))
    sizes = np.fromiter(map(len, lists), np.intp, len(lists))
    return LabelSets.of(count, np.repeat(np.arange(len(lists)) % count, sizes), labels, names)


def _of_cells(
    records: Records, places: list[int], column_names: Sequence[str]
) -> tuple[LabelSets, LabelSets]:
    count = len(records)
    cells = list(chain.from_iterable(records.columns[place] for place in places))
    if records.is_json:
        cells = _hashable(cells, records)
    numbers, distinct = intern(cells)
    lists = [_listed(cell) for cell in distinct]
    spaced = [cell.split() if names is None else names for cell, names in zip(distinct, lists, strict=True)]
    if flags := _as_vectors(spaced):
        names = _place_names(len(flags[0]), column_names)
        return _of_flags(np.array(flags)[numbers[:count]], names), _of_lists([], count)
    texts = [[cell.strip()] if names is None else [] for cell, names in zip(distinct, lists, strict=True)]
    single, several = (
        _of_lists(kind, len(distinct)).taken(numbers.tolist())
        for kind in ([names or [] for names in lists], texts)
    )
    return _folded(single, count), _folded(several, count)


def _folded(sets: LabelSets, count: int) -> LabelSets:
    return LabelSets.of(count, sets.rows % count, sets.labels, sets.names)


def _hashable(cells: list[Any], records: Records) -> list[Any]:
    """JSON's values as texts, and as tuples of texts."""
    values: list[Any] = []
    for row, cell in enumerate(cells):
        members = cell if isinstance(cell, list) else [cell]
        kinds = set(map(type, members))
        if list in kinds or dict in kinds:
            cause = _("This item has {value} for its labels. Give a list of their names.")
            raise Refusal(cause.format(value=quote(as_text(cell))), line=records.lines[row % len(records)])
        texts = members if kinds == {str} else list(map(as_text, members))
        values.append(tuple(texts) if isinstance(cell, list) else texts[0])
    return values


def _listed(cell: str | tuple[str, ...]) -> list[str] | None:
    """The labels of a list as JSON, Python, NumPy or fastText writes it. None for any other text."""
    if isinstance(cell, tuple):
        return list(filter(None, map(str.strip, cell)))
    cell = without_numpy_types(cell.strip())
    if not cell or cell.startswith(FASTTEXT_MARK):
        return [word.removeprefix(FASTTEXT_MARK) for word in cell.split() if word.startswith(FASTTEXT_MARK)]
    if not BRACKETS.fullmatch(cell):
        return None
    inner = cell.removeprefix("set")[1:-1].strip()
    if cell.startswith("{") and KEY_AND_VALUE.match(inner):
        return _marked_keys(inner)
    if inner[:1] in ("'", '"'):
        return list(filter(None, (_unquoted(text).strip() for text in QUOTED.findall(inner))))
    return pieces(inner, "," if "," in inner or not UNQUOTED_ARRAY.fullmatch(inner) else " ")


def _marked_keys(members: str) -> list[str]:
    """Of {'joy': 1, 'fear': 0}. A key with another value keeps it, and so is no label of the corpus."""
    names = []
    start = 0
    while member := KEY_AND_VALUE.match(members, start):
        key, value = member.groups()
        name = key if key.isdecimal() else _unquoted(key)
        flag = label_fields.flag_of(value.strip())
        if flag is not False:
            names.append(name if flag else f"{name}={value}")
        start = member.end()
    return names


def _unquoted(text: str) -> str:
    if "\\" in text and len(text) <= LONGEST_QUOTED:
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            # JSON writes a rare character as two escapes.
            return str(ast.literal_eval(text)).encode("utf-16", "surrogatepass").decode("utf-16")
    return text[1:-1]


def _as_vectors(lists: list[list[str]]) -> list[list[bool]] | None:
    """Lists of one length that repeat 0 or 1 mark every label, and name none."""
    filled = list(filter(None, lists))
    if len(filled) < len(lists) or len(set(map(len, filled))) > 1:
        return None
    flags = {name: label_fields.flag_of(name) for name in set(chain.from_iterable(filled))}
    if None in flags.values() or all(len(set(names)) == len(names) for names in filled):
        return None
    return [[bool(flags[name]) for name in names] for names in filled]
