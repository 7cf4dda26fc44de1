"""The input is a function of the released fields alone."""

import random

import pytest

from tests.library.helpers import scorer
from tests.library.segments.test_layouts import json_lines, lines, table, xml

WORDS = ["river", "the", "rose,", '"so"', "it's", "3", "河水", "&", "id", "[sic]", "a;b", "x|y"]
LAYOUTS = {
    "xml": (lambda ids, source, true, note: xml(src=source, ref=true, hyp=note), {}),
    "tabs": (lambda ids, source, true, note: lines(source, true, note), {"answer": 2, "release": 1}),
    "bars": (
        lambda ids, source, true, note: lines(ids, note, source, true, separator="||"),
        {"answer": 4, "release": 3},
    ),
    "csv": (
        lambda ids, source, true, note: table(id=ids, src=source, ref=true, note=note),
        {"release": "src"},
    ),
    "json": (lambda ids, source, true, note: json_lines(id=ids, text=source, summary=true, hyp=note), {}),
}


def texts(generator, count):
    return [" ".join(generator.choices(WORDS, k=generator.randint(3, 9))) for _ in range(count)]


@pytest.mark.parametrize("task", ["mt", "sum"])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("is_provided", [False, True])
def test_no_hidden_field_changes_the_input(task, layout, is_provided):
    write, options = LAYOUTS[layout]
    for seed in range(10):
        generator = random.Random(seed)
        count = generator.randint(2, 12)
        ids = [f"s{number}" for number in generator.sample(range(100), count)]
        source = texts(generator, count)
        inputs = set()
        for _change in range(3):
            truth = write(ids, source, texts(generator, count), texts(generator, count))
            prepared = scorer(task, truth, input=truth if is_provided else None, **options)
            inputs.add(prepared.input)
        assert len(inputs) == 1, seed
        assert prepared.task.read_input(prepared.input) == source
