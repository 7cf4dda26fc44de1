"""Answers that are numbers, as programs and spreadsheets write them. One decimal sign holds for a whole file."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from scoring import limits
from scoring.arrays import Floats
from scoring.formats.records import Records
from scoring.formats.records.header import ID_NAME, LABEL_NAME
from scoring.formats.records.items import ItemReader, Items, unclear_answers
from scoring.messages import gettext as _
from scoring.messages import paragraph
from scoring.refusal import Refusal, Unsettled, quote

USUAL_NAMES = ("score", "scores", "similarity", "relatedness", "rating", "value", "probability", "prob")
NUMBER_NAME = re.compile(
    rf"(?:(?:gold|true|predicted|pred)[ _.-]?)?(?:{'|'.join(USUAL_NAMES)})|分数|分數|{LABEL_NAME.pattern}",
    re.I,
)
SIGNS = {"point": (".", ","), "comma": (",", ".")}  # Before the decimals, and between thousands.
TYPED = str.maketrans("−–’", "--'")
WORDS = {"true": "1", "false": "0"}
NO_NUMBER = re.compile(r"[-+]?(?:nan|inf(?:inity)?|∞)|#?n/?a|null|none|#div/0!|#num!", re.I)
MAYBE_THOUSANDS = re.compile(r"0|[-+]?[1-9]\d{0,2}(?:\.\d{3})?")
COMMA_NUMBER = r"[-+]?\d[\d.]*(?:,\d+)?(?:[eE][-+]?\d+)?"
SAMPLE_CHARACTERS = 2000


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    """Digits are grouped in threes, or as in India."""
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{2,3}})*[{thousands} ']\d{{3}}"
    return re.compile(rf"[-+]?(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[-+]?\d+)?")


PATTERNS = {name: _pattern(*signs) for name, signs in SIGNS.items()}


class NumberReader(ItemReader):
    """It does not take a decimal comma for the separator."""

    def records(self, text: str, is_truth: bool = True) -> Records:
        reader: ItemReader = self
        if not (is_truth and self.roles.separator) and (separator := _beside_decimal_commas(text)):
            reader = replace(self, roles=replace(self.roles, separator=separator))
        return ItemReader.records(reader, text, is_truth)


def _beside_decimal_commas(text: str) -> str:
    """The separator, if the commas of the first lines are plainly decimal."""
    lines = [line.strip() for line in text[:SAMPLE_CHARACTERS].split("\n")[:-1] if line.strip()]
    has_header = bool(lines) and "," not in lines[0]
    rows = lines[has_header:]
    if not any("," in row for row in rows):
        return ""
    for separator in ";|":
        ends_in_number = re.compile(rf"[^,]*[{separator}] *{COMMA_NUMBER}")
        if all(map(ends_in_number.fullmatch, rows)):
            return separator
    if not all(re.fullmatch(COMMA_NUMBER, row) for row in rows) or any("." in row for row in rows):
        return ""
    # "7,5" could be an id and a whole number. But ids are not repeated, and no whole number is written 05.
    wholes = [row.partition(",")[0] for row in rows]
    is_padded = any(re.search(r",0\d", row) for row in rows)
    return "\n" if has_header or is_padded or 2 * len(set(wholes)) <= len(wholes) else ""


def refuse_split_numbers(run: Items) -> None:
    """Where the input has no ids, what stands before the comma in "7,5" can only be the row's number."""
    records = run.records
    if records.header or records.separator != "," or len(records.columns) != 2 or run.ids is None:
        return
    counts_rows = any(set(run.ids) == set(map(str, range(start, start + len(run)))) for start in (0, 1))
    if not counts_rows and all(map(str.isdecimal, run.answers)):
        cause = _("It is unclear whether {row} is one number or two fields. Give the file a header.")
        raise Refusal(cause.format(row=quote(f"{run.ids[0]},{run.answers[0]}")), line=records.lines[0])


def refuse_two_numbers(run: Items, answer_names: Sequence[str]) -> None:
    """A first column of fractions is no ids, and may be the answers as well as the second."""
    records, [answer_place] = run.records, run.answer_places
    heading = records.heading(answer_place)
    if run.id_place is None or NUMBER_NAME.fullmatch(heading) or heading in answer_names:
        return
    if ID_NAME.fullmatch(records.heading(run.id_place)):
        return
    try:
        firsts = np.array(run.ids, np.float64)
    except ValueError:
        return
    if (firsts != firsts.round()).any():
        raise unclear_answers(records, [run.id_place, answer_place], is_truth=False)


def read(items: Items, rows: Sequence[int] | None, decimal: str, notices: list[str] | None = None) -> Floats:
    """The answers of some rows, or of all. `decimal` settles a doubt, with a notice if the file is a run."""
    first = len(items) - len(rows) if rows is not None else 0  # Only a header is ever left out.
    column = items.records.columns[items.answer_places[0]]
    cells = column[first:] if first else column
    values = None
    with suppress(ValueError, TypeError, OverflowError):
        values = np.fromiter(cells, np.float64, len(cells))
    if values is None or not are_in_range(values) or _may_group_thousands(items.records, cells):
        values = _read_slowly(items.answers[first:], items.records.lines[first:], decimal, notices)
    if rows is None or isinstance(rows, range):
        return values
    return values[np.fromiter(rows, np.intp, len(rows)) - first]


def are_in_range(values: Floats) -> bool:
    return bool((np.abs(values) <= limits.NUMBER).all())


def _may_group_thousands(records: Records, cells: list[str]) -> bool:
    """No program writes 12.500 beside 987 and means twelve and a half, and semicolons go with decimal commas."""
    if records.is_json or not all(map(MAYBE_THOUSANDS.fullmatch, cells)):
        return False
    with_point = [cell for cell in cells if "." in cell]
    if records.separator == ";":
        return bool(with_point)
    return len(with_point) < len(cells) and any(cell.endswith("0") for cell in with_point)


def _read_slowly(cells: list[str], lines: Sequence[int], decimal: str, notices: list[str] | None) -> Floats:
    spellings = {cell: _plain(cell) for cell in cells}

    def line_of(cell: str) -> int:
        return lines[cells.index(cell)]

    misfits = {
        name: [cell for cell, plain in spellings.items() if not pattern.fullmatch(plain)]
        for name, pattern in PATTERNS.items()
    }
    unfit_for_comma = set(misfits["comma"])
    for cell in misfits["point"]:
        if cell in unfit_for_comma:
            raise Refusal(_why_no_number(cell), line=line_of(cell))
    if all(misfits.values()):
        earlier, later = sorted((unfit[0] for unfit in misfits.values()), key=line_of)
        cause = _("The numbers {number} and {other}, of line {line}, have different decimal signs. Use one.")
        cause = cause.format(number=quote(later), other=quote(earlier), line=line_of(earlier))
        raise Refusal(cause, line=line_of(later))

    sign = "comma" if misfits["point"] else "point"
    doubtful = next((cell for cell, plain in spellings.items() if "." in plain or "," in plain), None)
    if doubtful and not any(misfits.values()):
        sign = _settled(doubtful, line_of(doubtful), decimal, notices)
    before_decimals, between_thousands = SIGNS[sign]
    to_python = str.maketrans(before_decimals, ".", f"{between_thousands} '")
    numbers = {cell: float(plain.translate(to_python)) for cell, plain in spellings.items()}
    for cell, number in numbers.items():
        if abs(number) > limits.NUMBER:
            cause = _("The number {number} is beyond the limit of ±{limit}. The model may have diverged.")
            raise Refusal(cause.format(number=quote(cell), limit=f"{limits.NUMBER:g}"), line=line_of(cell))
    return np.fromiter(map(numbers.__getitem__, cells), np.float64, len(cells))


def _plain(cell: str) -> str:
    """With ordinary digits, signs and spaces. A power such as 10² must not become 102."""
    if not cell.isascii() and not any(char.isdigit() and not char.isdecimal() for char in cell):
        cell = unicodedata.normalize("NFKC", cell).translate(TYPED)
    return WORDS.get(cell.lower(), cell.lower())


def _why_no_number(cell: str) -> str:
    if not cell:
        return _("This row has no number. If it is a title or a note, delete it.")
    if NO_NUMBER.fullmatch(cell):
        cause = _("This item has {value}, which is missing or infinite. Every item needs a finite number.")
    else:
        cause = _("This item has {value}, which is not a number. Give one number an item, such as 0.75.")
    return cause.format(value=quote(cell))


def _settled(cell: str, line: int, decimal: str, notices: list[str] | None) -> str:
    doubt = _("It is unclear whether the sign in {number} marks decimals or thousands.").format(
        number=quote(cell)
    )
    if decimal and notices is not None:
        notices.append(paragraph(doubt, _("It was read as this corpus's option decimal says.")))
    if decimal:
        return decimal
    if notices is not None:
        advice = _("Write numbers with a decimal point, and with nothing between thousands, as in 1234.5.")
        raise Refusal(paragraph(doubt, advice), line=line)
    advice = _("Name the decimal sign with the option decimal: point or comma.")
    raise Unsettled(paragraph(doubt, advice), "decimal", list(SIGNS), line=line)
