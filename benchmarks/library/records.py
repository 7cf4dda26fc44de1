"""A million records, from bytes to columns of text with their roles, beside pandas."""

import csv
import io
import json
import random
from collections.abc import Callable
from functools import partial

import pandas

from benchmarks.tools import targets
from benchmarks.tools.timing import Setup, seconds, spell
from scoring import File
from scoring.formats.records.header import LABEL_NAME
from scoring.formats.records.items import ItemReader
from scoring.formats.records.roles import Roles

ROWS = 1_000_000
Row = tuple[str, str, str]


def records(setup: Setup) -> None:
    targets.heading("A million records, with every field read as text")
    tweets = _rows(setup)
    read_csv = partial(pandas.read_csv, dtype=str, keep_default_na=False)
    read_json = partial(pandas.read_json, dtype=str, convert_dates=False)
    objects = [json.dumps({"id": id, "text": text, "label": label}) for id, text, label in tweets]
    quoted = [(id, text.replace(" ", ", ", 1), label) for id, text, label in tweets]
    run = [(id, label) for id, _text, label in tweets]
    _time(setup, "CSV of ids and labels", _table(("id", "label"), run, ","), read_csv)
    _time(setup, "TSV of tweets", _table(("id", "text", "label"), tweets, "\t"), partial(read_csv, sep="\t"))
    _time(setup, "CSV of tweets in quotation marks", _table(("id", "text", "label"), quoted, ","), read_csv)
    _time(setup, "JSON Lines of tweets", "\n".join(objects), partial(read_json, lines=True))
    _time(setup, "JSON list of tweets", f"[{', '.join(objects)}]", read_json)


def _rows(setup: Setup) -> list[Row]:
    """Real tweets, each made different by its number."""
    lines = (setup.data / "recent/afrisenti/sw_train.tsv").read_text().splitlines()[1:]
    chosen = random.Random(0).choices([line.split("\t") for line in lines], k=ROWS)
    return [(f"sw_{number}", f"{text} {number}", label) for number, (_id, text, label) in enumerate(chosen)]


def _table(header: tuple[str, ...], rows: list[Row] | list[tuple[str, str]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def _time(setup: Setup, work: str, text: str, peer: Callable[[io.BytesIO], pandas.DataFrame]) -> None:
    file = File("truth", text.encode())

    def read() -> list[str]:
        items = file.decode().parse(ItemReader(Roles(), LABEL_NAME, composes=True).truth)
        for place in items.records.places:
            items.records.texts(place)
        return items.answers

    if read() != peer(io.BytesIO(file.data))["label"].tolist():
        raise SystemExit(f"{work}: Bakeoff and pandas read other labels.")
    ours = seconds(read, 3, setup.clock)
    theirs = seconds(lambda: peer(io.BytesIO(file.data)), 3, setup.clock)
    name = f"{work}, {len(file.data) / 1e6:.0f} MB"
    targets.report(name, spell(ours), f"pandas, {spell(theirs)}", ours / theirs, most=2)
