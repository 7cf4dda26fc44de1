import json

import numpy as np
import pytest

from scoring import File, Refusal
from scoring.ratings import item_names, stored, table
from scoring.ratings.stored import Measure
from scoring.tasks.segments.ratable import RatableItems

HEADER = "team,run,item,fluency"


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}\nAsh,a,1,0.5\nAsh,a,2,\n",
        "Team;Run;Item;fluency\r\nAsh;a;1;0,5\r\nAsh;a;2;\r\n",
        "team\trun\titem\trater\tcomment\tfluency\tunused\nAsh\ta\t1\t7\tfine\t0.5\t\nAsh\ta\t2\t8\t\t\t\n",
        f",{HEADER}\n0,Ash,a,1,0.5\n1,Ash,a,2,\n",
        json.dumps([{"team": "Ash", "run": "a", "item": n, "fluency": x} for n, x in [(1, 0.5), (2, None)]]),
    ],
)
def test_layouts(text):
    read = table.read(text)
    assert read.cells == {"team": ["Ash", "Ash"], "run": ["a", "a"], "item": ["1", "2"]}
    assert read.measures == [Measure("fluency", lower_is_better=False)]
    np.testing.assert_array_equal(read.values, [[0.5], [np.nan]])


def test_a_heading_says_that_lower_is_better():
    read = table.read("team,run,item,MQM (Lower is better),errors ↓,da\nAsh,a,1,1,2,3\n")
    assert read.measures == [("MQM", True), ("errors", True), ("da", False)]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("team,run,fluency\nAsh,a,1\n", 1, "no column item"),
        (f"{HEADER}\nAsh,a,1,3\nAsh,a,2,good\n", 3, "“fluency”: This item has “good”, which is not a number"),
        (f"{HEADER}\nAsh,a,1,\nAsh,a,2,nan\n", 3, "missing or infinite"),
        (f"{HEADER}\nAsh,a,1,1e200\n", 2, "beyond the limit"),
        (f"{HEADER},Fluency↓\nAsh,a,1,3,4\n", 1, "Two columns"),
        (f"{HEADER},BLEU\nAsh,a,1,3,4\n", 1, "another name"),
        (f"{HEADER},=cmd()\nAsh,a,1,3,4\n", 1, "begins with a letter"),
        (f"{HEADER}\nAsh,a,1,\n", None, "no ratings"),
        (f"{HEADER},{','.join(f'm{n}' for n in range(50))}\nAsh,a,1,3{',1' * 50}\n", 1, "the limit is 50"),
    ],
)
def test_refusals(text, line, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        table.read(text, taken_names=["bleu"])
    assert refused.value.line == line


@pytest.mark.parametrize(
    ("ids", "cells", "rows"),
    [
        (None, ["3", "1", "2.0"], [2, 0, 1]),
        (["x", "y", "z"], ["z", "x"], [2, 0]),
        (["x", "y", "z"], ["3", "1"], [2, 0]),
        (["0", "1", "2"], ["2", "1"], [2, 1]),
        (["003", "002", "001"], ["1", "003"], [2, 0]),
    ],
)
def test_an_item_is_an_id_or_else_a_line_number(ids, cells, rows):
    assert item_names.rows_of(cells, range(len(cells)), RatableItems([1, 2, 3], ids, {})) == rows


@pytest.mark.parametrize(("ids", "cells"), [(None, "10"), (None, "14"), ("xyz", "x2"), ("012", "13")])
def test_an_unknown_item_is_refused_with_its_line(ids, cells):
    with pytest.raises(Refusal, match=r"line 8: The test set has no item"):
        item_names.rows_of(cells, [7, 8], RatableItems([1, 2, 3], ids, {}))


@pytest.mark.parametrize(
    ("old", "new"), [(b"[[0.5]]", b"[[0.5,1]]"), (b"0.5", b"Infinity"), (b'"da"', b'"=da"'), (b"}}}", b"")]
)
def test_damaged_stored_ratings_are_refused(old, new):
    run = stored.RunRatings(["1"], np.array([[0.5]]))
    file = stored.Ratings("", "", False, [Measure("da", False)], {"key": run}).as_file()
    assert stored.recognises(file)
    assert stored.read(file).as_file() == file
    with pytest.raises(Refusal, match="damaged"):
        stored.read(File("ratings.json", file.data.replace(old, new)))
