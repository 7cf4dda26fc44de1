"""A truth of items as organizers are shown it, as teams get it later, and as the signature hashes it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from scoring.formats import records as record_format
from scoring.formats.records import Records
from scoring.formats.records.items import ItemReader, Items
from scoring.reading import Reading
from scoring.refusal import Refusal
from scoring.tasks.base import Keys, Statistics, TestSet


def reading(test_set: TestSet, reader: ItemReader) -> Reading:
    places: dict[str, Sequence[int | None]] = {"id": [], "answer": []}
    if not test_set.input:
        places["release"] = []
    try:
        truth = test_set.truth.parse_once(reader.truth)
    except Refusal:
        return Reading.of_records(test_set.truth.parse(reader.records), places)
    places |= {"id": [truth.id_place], "answer": truth.answer_places}
    if not test_set.input:
        with suppress(Refusal):
            places["release"] = reader.released_places(truth)
    return Reading.of_records(truth.records, places)


def with_new_ids(truth: Items, new_ids: Keys, answer_name: str) -> str:
    """The truth in its own layout and order, so that the same options and the same resamples apply to it."""
    records = truth.records
    columns = list(records.columns)
    if truth.id_place is not None and truth.ids:
        columns[truth.id_place] = [new_ids[id] for id in truth.ids]
        return record_format.write(replace(records, columns=columns))
    default_names = [f"column {place + 1}" for place in records.places]
    for number, place in enumerate(truth.answer_places):
        default_names[place] = answer_name if len(truth.answer_places) == 1 else f"{answer_name}.{number}"
    header = [*(records.header or default_names), "id"]
    columns.append([new_ids[str(number)] for number in range(1, len(truth) + 1)])
    separator = "," if records.separator == "\n" else records.separator
    return record_format.write(Records(header, columns, separator=separator))


def seen_in_training(truth: Items, training: Items | None) -> Statistics:
    seen = set(contents(training)) if training else None
    return {"items_in_training": sum(content in seen for content in contents(truth))} if seen else {}


def signed_content(truth: Items) -> str:
    """All but the ids, so that the truth has one signature under either."""
    places = [place for place in truth.records.places if place != truth.id_place]
    return "\0".join("\0".join(truth.records.texts(place)) for place in places)


def contents(items: Items) -> list[tuple[str, ...]]:
    """Each item's fields, other than its id and its answers."""
    return list(zip(*map(items.records.texts, items.other_places), strict=True))
