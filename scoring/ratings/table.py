"""A table of ratings, as an organizer uploads it: `team`, `run`, `item`, and a column for each measure."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Floats
from scoring.formats import records as record_format
from scoring.formats.records import Records, numbers
from scoring.formats.records.items import Items
from scoring.ratings.stored import MEASURE_NAME, MOST_MEASURES, Measure
from scoring.refusal import Refusal, quote

REQUIRED = ("team", "run", "item")
OPTIONAL = ("track", "round", "output")
# The downloaded table's other columns, and those that raters often add. A rater's number is no measure.
IGNORED = re.compile(
    r"source|context|reference(?:_\d+)?|comments?|notes?|remarks?|"
    r"(?:rater|annotator|judge|worker|doc|document)(?:[ _]?id)?"
)
LOWER_IS_BETTER = re.compile(r"\s*(?:↓|[(（]\s*lower is better\s*[)）])\Z", re.I)
LAYOUT = "It needs a header with the columns team, run and item, and a column for each measure."


@dataclass(frozen=True)
class Table:
    lines: Sequence[int]
    cells: dict[str, list[str]]  # The required columns, and the optional ones that it has.
    measures: list[Measure]
    values: Floats  # By row and measure. NaN is a blank cell.


def read(text: str, taken_names: Collection[str] = ()) -> Table:
    """No measure may have one of the taken names. One without any rating is left out."""
    records = record_format.read(text, names=REQUIRED)
    header_line = None if records.is_json else records.title_rows + 1
    try:
        named_places, measure_places = _places(records, taken_names)
    except Refusal as refusal:
        raise Refusal(refusal.cause, line=header_line) from None

    columns = {measure: _numbers(records, place, measure) for measure, place in measure_places.items()}
    filled = {measure: column for measure, column in columns.items() if not np.isnan(column).all()}
    if not filled:
        raise Refusal("The table has no ratings. Add a column of numbers for each measure.")
    cells = {name: list(map(str.strip, records.texts(place))) for name, place in named_places.items()}
    return Table(records.lines, cells, list(filled), np.column_stack(list(filled.values())))


def _places(records: Records, taken_names: Collection[str]) -> tuple[dict[str, int], dict[Measure, int]]:
    headings = [" ".join(heading.split()) for heading in records.header or []]
    present = set(map(str.casefold, headings))
    if missing := [name for name in REQUIRED if name not in present]:
        raise Refusal(f"The table has no column {missing[0]}. {LAYOUT}")

    named_places = {}
    measure_places = {}
    seen = set()
    taken = set(map(str.casefold, taken_names))
    for place, heading in enumerate(headings):
        name = LOWER_IS_BETTER.sub("", heading)
        key = name.casefold()
        is_index = place == 0 and not heading  # As pandas and R write one.
        if is_index or IGNORED.fullmatch(key):
            continue
        if key in seen:
            raise Refusal(f"Two columns are called {quote(name)}.")
        seen.add(key)
        if key in REQUIRED + OPTIONAL and name == heading:
            named_places[key] = place
        elif key in taken:
            raise Refusal(f"The tables have a column {quote(name)} already. Give the measure another name.")
        elif MEASURE_NAME.fullmatch(name):
            measure_places[Measure(name, lower_is_better=name != heading)] = place
        else:
            raise Refusal(
                f"Column {place + 1} is headed {quote(heading)}. A measure's name begins with a letter, "
                "and has up to 40 letters, digits, spaces and the signs _ . @ + -."
            )
    if len(measure_places) > MOST_MEASURES:
        raise Refusal(f"The table has {len(measure_places):,} measures, and the limit is {MOST_MEASURES}.")
    return named_places, measure_places


def _numbers(records: Records, place: int, measure: Measure) -> Floats:
    cells = list(map(str.strip, records.texts(place)))
    rows = [row for row, cell in enumerate(cells) if cell]
    filled = Records(
        None, [[cells[row] for row in rows]], [records.lines[row] for row in rows], records.separator
    )
    values = np.full(len(cells), np.nan)
    try:
        values[rows] = numbers.read(Items(filled, None, [0]), None, decimal="", notices=[])
    except Refusal as refusal:
        advice = "Leave a cell blank where there is no rating, and delete a column that is no measure."
        raise Refusal(f"Column {quote(measure.name)}: {refusal.cause} {advice}", line=refusal.line) from None
    return values
