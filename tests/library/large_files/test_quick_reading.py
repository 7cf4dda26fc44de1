"""Readers ask cheap questions first. Each is held to the plain, slow question that it stands for."""

import csv
import io
import json
import subprocess
import sys
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import Refusal, limits
from scoring.arrays import ranges, to_codes, to_text
from scoring.formats import fields, json_values, lines
from scoring.formats.records import Records, json_records
from scoring.formats.records.roles import Roles
from scoring.tasks.segments import layouts, names


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 4))))
def test_ranges_are_laid_end_to_end(stretches):
    starts, lengths = np.array(stretches, dtype=np.intp).reshape(-1, 2).T
    expected = [place for start, length in stretches for place in range(start, start + length)]
    assert ranges(starts, lengths).tolist() == expected


@given(st.text("a好😀 \u3000\n\0"))
def test_codes_are_the_text_s_code_points(text):
    codes = to_codes(text)
    assert codes.tolist() == list(map(ord, text))
    assert (to_text(codes), to_text(codes[::2])) == (text, text[::2])


@pytest.mark.parametrize("long_field", [0, 100])
@given(st.text("a好 \u3000\xa0\n"))
def test_white_space_is_found_in_any_block(long_field, text):
    with patch.multiple(fields, BLOCK=3, LONG_FIELD=long_field):
        found = fields.Fields.of(text)
        assert to_text(found.solid_codes()) == "".join(text.split())
    assert [text[start:end] for start, end in zip(found.starts, found.ends, strict=True)] == text.split()


@given(st.text("a\r\n", min_size=1))
def test_lines_end_at_lf_or_crlf(text):
    assert lines.split(text) == text.replace("\r\n", "\n").removesuffix("\n").split("\n")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@given(st.lists(st.text('ab ,"\n').map("x{}x".format), max_size=5))
def test_any_column_that_csv_wrote_is_recognised(line_end, some):
    texts = ["Plain words", *some, *["Yes, quoted"] * layouts.FEWEST_QUOTED]
    written = io.StringIO()
    csv.writer(written, lineterminator=line_end).writerows([text] for text in texts)
    assert layouts.recognise(written.getvalue(), Roles()).columns == [texts]


def test_prose_with_quotations_is_not_parsed_as_csv():
    prose = "He came, and said:\n" + '"Good day," said he.\n' * 10
    with patch.object(csv, "reader") as reader:
        assert layouts.recognise(prose, Roles()) is None
    reader.assert_not_called()


@given(st.from_regex(names.KNOWN, fullmatch=True))
def test_no_known_name_has_too_many_spaces(name):
    assert names.is_known(name)


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
@pytest.mark.parametrize("lists", [0, 20])
@pytest.mark.parametrize("innermost", ["[1]", '{"a": "b"}', "[]", "{}"])
def test_the_limit_on_nesting_counts_both_brackets(opening, closing, lists, innermost):
    def nested(depth):
        between = depth - lists - 1
        return "[" * lists + opening * between + innermost + closing * between + "]" * lists

    assert json_values.read(nested(limits.NESTING)) == json.loads(nested(limits.NESTING))
    with pytest.raises(Refusal, match="nests deeper"):
        json_values.read(nested(limits.NESTING + 1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('\n{"a": 1} \r\n\n {"a": 2}', True),
        ("[1]\n[2]", True),
        ('[{"a": 1}, {"a": 2}]\n', False),
        ('[{"a": 1},\n{"a": 2}]', False),
        ('[\n{"a": 1}]', False),
    ],
)
def test_json_lines_are_told_from_one_value(text, expected):
    assert json_records.has_several_lines(text) is expected


@pytest.mark.parametrize("other", [[], ["a", 1], ["a", ["b"]]])
def test_a_column_of_lists_is_spelled_as_json(other):
    column = [['"\\\n\x7f', "é 中"], ["a"], other]
    texts = Records(None, [column], range(1, 4), None).texts(0)
    assert texts == [json.dumps(value, ensure_ascii=False) for value in column]


def test_utf8_is_read_without_importing_the_detector_of_encodings():
    program = "import sys, scoring; scoring.File('', b'a').decode(); sys.exit('bs4' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
