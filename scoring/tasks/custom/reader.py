"""What an item is in the files of a custom scorer: a record, a line, a block of lines, or nothing."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from scoring.formats import brackets, lines
from scoring.formats.records import Records, json_records
from scoring.formats.records.items import ItemReader, Items
from scoring.formats.records.table import NO_SEPARATOR, as_text
from scoring.messages import gettext as _
from scoring.refusal import Refusal

RECORDS, LINES, BLOCKS, NONE = SHAPES = ("records", "lines", "blocks", "none")
LAYOUTS = {LINES: "An item a line", BLOCKS: "Blocks of lines", NONE: "One whole, without items"}
ANSWER_NAME = re.compile(
    r"(?:(?:gold|true|predicted|pred)[ _.-]?)?(?:labels?|class|category|answers?|scores?|output)|"
    r"predictions?|predicted|pred|target|gold|reference|标签|標籤|类别|類別|答案",
    re.I,
)
BLOCK = re.compile(r"(?:^[^\S\n]*+\S.*+\n?)++", re.M)
LONGEST_USUAL_BLOCK = 500  # Lines. A few blank ones in a long file part nothing.


@dataclass(frozen=True)
class Reader(ItemReader):
    shape: str = RECORDS

    def records(self, text: str, is_truth: bool = True) -> Records:
        if self.shape == RECORDS:
            return super().records(text, is_truth)
        return _as_records(text, self.shape)

    def with_roles(self, records: Records, is_truth: bool = True) -> Items:
        return super().with_roles(records, is_truth) if self.shape == RECORDS else Items(records, None, [0])

    def with_fitting_roles(self, records: Records) -> Items:
        """Answers may look like any text, so of two unnamed columns the second is the answer."""
        try:
            return super().with_fitting_roles(records)
        except Refusal:
            if len(records.columns) != 2 or records.header:
                raise
            return replace(self, roles=replace(self.roles, answer=("2",), id="")).with_roles(records, False)

    def input(self, text: str) -> Items:
        """Beside lines or blocks, an input may have any layout. It is only counted."""
        if self.shape == RECORDS:
            return super().input(text)
        if self.shape != NONE:
            with suppress(Refusal):
                records = super().records(text, is_truth=False)
                if records.is_json or (records.header and len(records.columns) > 1):
                    return Items(records, None, [])
        is_by_line = self.shape == BLOCKS and len(BLOCK.findall(text)) == 1
        return Items(_as_records(text, LINES if is_by_line else self.shape), None, [])

    def run(self, text: str, count: int) -> Items:
        if self.shape == LINES:
            text = "".join(f"{line}\n" for line in lines.without_blank_end(lines.split(text), keep=count))
        return self.other(text)

    def recognised(self, truth: str, test_input: str) -> str:
        """The shape of a truth's items."""
        if self.roles.is_plain:
            return LINES
        if self.roles.names or self.roles.separator or json_records.recognises(truth):
            return RECORDS
        true_lines = lines.split(truth)
        input_lines = lines.split(test_input)
        has_a_line_each = len(input_lines) == len(true_lines) and all(map(str.strip, input_lines))
        records = None
        with suppress(Refusal):
            records = super().records(truth)
        has_header = bool(records and records.header and len(records.columns) > 1)
        has_quoted_breaks = has_header and any(line.count('"') % 2 for line in true_lines)
        if not (has_a_line_each or has_quoted_breaks) and _has_blocks(truth, len(true_lines)):
            return BLOCKS
        if records and records.separator == NO_SEPARATOR and not records.header:
            return LINES if _are_texts(lines.without_blank_end(true_lines)) else RECORDS
        return RECORDS


def answers_of(items: Items, as_json: bool) -> list[Any]:
    """Texts, or JSON's values. Several fields make a tuple."""
    records = items.records
    if not as_json:
        columns = [list(map(as_text, records.columns[place])) for place in items.answer_places]
    elif records.is_json:
        columns = [records.columns[place] for place in items.answer_places]
    else:
        columns = [list(map(_value, records.columns[place])) for place in items.answer_places]
    return columns[0] if len(columns) == 1 else list(zip(*columns, strict=True))


def has_json_values(truth: Items) -> bool:
    return any(
        type(value) is not str for place in truth.answer_places for value in truth.records.columns[place]
    )


def _value(cell: str) -> Any:
    if any(brackets.excess(cell)):
        return cell
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        return cell


def _are_texts(answers: list[str]) -> bool:
    """Texts must be taken just as they are. Labels and numbers may be sorted, and then need new ids."""
    lengths = {len(answer.split()) for answer in answers}
    return 0 in lengths or (max(lengths) > 1 and 2 * len(set(answers)) > len(answers))


def _has_blocks(text: str, line_count: int) -> bool:
    sizes = [block.rstrip("\n").count("\n") + 1 for block in BLOCK.findall(text)]
    are_mostly_long = 2 * sum(size > 1 for size in sizes) > len(sizes)
    return len(sizes) > 1 and are_mostly_long and line_count < LONGEST_USUAL_BLOCK * len(sizes)


def _as_records(text: str, shape: str) -> Records:
    items, starts = [text], [1]
    if shape == LINES:
        items = lines.split(text)
        starts = list(range(1, len(items) + 1))
    elif shape == BLOCKS:
        items, starts, line, offset = [], [], 1, 0
        for block in BLOCK.finditer(text):
            line += text.count("\n", offset, block.start())
            offset = block.start()
            items.append(block[0].replace("\r\n", "\n").removesuffix("\n"))
            starts.append(line)
    if not text.strip():
        raise Refusal(_("The file has no rows of data."))
    return Records(None, [items], starts, NO_SEPARATOR, origin=LAYOUTS[shape])
