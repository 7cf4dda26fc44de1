import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.library.helpers import file, metrics_of_any, refusal, score, scorer

TEXTS = ["𠀀河 bank", "开业了"]
span = st.tuples(st.integers(0, 1), st.integers(0, 1), st.integers(2, 3), st.sampled_from(["ORG", "LOC"]))


def as_lines(spans):
    records = [{"text": text, "spans": []} for text in TEXTS]
    for row, start, end, label in spans:
        records[row]["spans"].append({"start": start, "end": end, "label": label})
    return "".join(json.dumps(record) + "\n" for record in records)


@given(st.lists(span, min_size=1, max_size=6), st.lists(span, max_size=6))
def test_each_nested_span_counts_by_itself(true, predicted):
    metrics = metrics_of_any("ner", as_lines(true), as_lines(predicted))
    right = len(set(true) & set(predicted))
    assert metrics["recall"] == pytest.approx(right / len(set(true)))
    assert metrics["precision"] == pytest.approx(right / max(1, len(set(predicted))))


def test_input_and_baseline_are_json_lines_too():
    truth = as_lines([(1, 0, 2, "ORG")])
    prepared = scorer("ner", truth)
    assert [json.loads(line) for line in prepared.input.splitlines()] == [{"text": text} for text in TEXTS]
    assert prepared.score([file(prepared.checker.baseline(file(truth)))])[0].metrics["f1"] == 1


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (as_lines([(1, 0, 9, "ORG")]), "not bytes or tokens"),
        (as_lines([(1, 0, "2", "ORG")]), "whole numbers"),
        (
            as_lines([]).replace(', "spans": []}\n', "}\n").replace('k"}', 'k", "spans": []}'),
            'no list of "spans"',
        ),
        (as_lines([])[:-9], "cut short"),
    ],
    ids=range(4),
)
def test_a_bad_line_is_named(run, cause):
    refused = refusal("ner", as_lines([]), run)
    assert refused.line == 2
    assert cause in refused.cause


def test_one_list_and_whole_numbers_with_a_point_are_read_too():
    truth = as_lines([(1, 0, 2, "ORG")])
    run = json.dumps(list(map(json.loads, as_lines([(1, 0.0, 2.0, "ORG")]).splitlines())), indent=1)
    assert score("ner", truth, run).metrics["f1"] == 1
