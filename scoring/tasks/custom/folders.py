"""The truth and the runs of a scoring program, joined item by item and otherwise left as they are."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scoring.formats.records.items import Items
from scoring.formats.records.new_ids import is_new_id
from scoring.formats.text import Text
from scoring.refusal import Refusal, naming
from scoring.tasks.custom.pieces import Pieces
from scoring.tasks.custom.reader import LINES, RECORDS, Reader
from scoring.tasks.custom.sides import Folder
from scoring.tasks.items import joining
from scoring.tasks.items.joining import Expected


@dataclass(frozen=True)
class Wanted:
    """The items that one file of a run must answer."""

    expected: Expected
    truth: Items | None = None  # A team's check has none.


def items_of(reader: Reader, read: Callable[[str], Items], text: str) -> Items:
    """A program finds the answers itself, so it need not be clear which fields hold them."""
    try:
        return read(text)
    except Refusal:
        if reader.shape != RECORDS:
            raise
        return reader.input(text)


def of_truth(texts: Mapping[str, Text], with_items: Mapping[str, Items], reader: Reader) -> Folder:
    files = {name: Pieces(text.content.encode()) for name, text in texts.items()}
    first_item = 0
    for name, items in with_items.items():
        with naming(texts[name].name):
            files[name] = Pieces.of(texts[name].content, items, range(len(items)), first_item)
        first_item += len(items)
    if len(with_items) == 1:
        for name in texts.keys() - with_items.keys():
            files[name] = _aligned(texts[name].content, reader, first_item) or files[name]
    return Folder(files)


def of_run(texts: Mapping[str, str], wanted: Sequence[Wanted], reader: Reader, notices: list[str]) -> Folder:
    files = {}
    first_item = 0
    for (name, text), of_file in zip(texts.items(), wanted, strict=True):
        try:
            files[name] = _joined(text, of_file, reader, first_item, notices)
        except Refusal as refusal:
            refusal.file = name if len(texts) > 1 else None
            raise
        first_item += of_file.expected.count
    return Folder(files)


def _joined(text: str, wanted: Wanted, reader: Reader, first_item: int, notices: list[str]) -> Pieces:
    run = items_of(reader, lambda text: reader.run(text, wanted.expected.count), text)
    rows = joining.rows_for(run, wanted.expected, notices)
    pieces = Pieces.of(text, run, rows, first_item)
    truth = wanted.truth
    if truth is None or run.ids is None:
        return pieces
    given = [run.ids[row] for row in rows]
    if truth.id_place is not None:
        true_ids: Sequence[Any] = truth.records.columns[truth.id_place]
        return pieces if given == truth.ids else pieces.with_ids(run, rows, true_ids)
    if not is_new_id(given[0]):
        return pieces
    pieces = pieces.with_ids(run, rows, None)
    return pieces if truth.records.header or truth.records.is_json else pieces._replace(head=b"")


def _aligned(text: str, reader: Reader, count: int) -> Pieces | None:
    """Another file with a row for each item, such as a second reference, loses the same rows."""
    for shape in dict.fromkeys((reader.shape, RECORDS, LINES)):
        try:
            items = Items(
                Reader(reader.roles, reader.answer_name, shape=shape).records(text, False), None, []
            )
            if len(items) == count:
                return Pieces.of(text, items, range(count))
        except Refusal:
            continue
    return None
