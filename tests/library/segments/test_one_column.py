"""Texts that a program wrote as one column, or as lists in cells."""

import json

import pytest

from tests.library.helpers import refusal, score
from tests.library.segments.test_layouts import lines, table

TEXTS = [f'At {hour}, the café is "shut" again.' for hour in range(6)] + ["The ferry leaves at seven."]


@pytest.mark.parametrize(
    "written",
    [
        table(target=TEXTS),
        table(**{"0": TEXTS}),
        table(target=TEXTS).partition("\n")[2],
        lines(map(json.dumps, TEXTS)),
    ],
)
def test_quoting_is_no_part_of_the_texts(written):
    perfect = score("mt", lines(TEXTS), lines(TEXTS)).metrics
    assert score("mt", lines(TEXTS), written).metrics == perfect
    assert score("mt", written, lines(TEXTS)).metrics == perfect


def test_speech_in_plain_text_keeps_its_quotation_marks():
    speech = [f'"At {hour}, we leave the town."' for hour in range(6)] + ["Then, they left."]
    as_records = lines(json.dumps({"target": text}) for text in speech)
    assert score("mt", as_records, lines(speech)).metrics == score("mt", as_records, as_records).metrics


def test_lists_in_cells_are_read_as_in_json():
    ids = [f"s{number}" for number in range(len(TEXTS))]
    cells = [str(["Something else.", text]) for text in TEXTS]
    perfect = score("mt", lines(TEXTS), lines(TEXTS)).metrics
    assert score("mt", table(id=ids, references=cells), lines(TEXTS)).metrics == perfect
    assert "holds a list" in refusal("mt", table(id=ids, target=cells), lines(TEXTS)).cause
