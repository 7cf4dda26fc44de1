import csv
import io

import numpy as np
import pytest

from scoring import Checker, Refusal, make_task
from scoring.refusal import Unsettled
from tests.library.helpers import file, refusal, score, scorer

TRUTH = "id,score\na,0.5\nb,-2\nc,1234.5\n"
BY_POSITION = "score\n0.5\n-2\n1234.5\n"


@pytest.mark.parametrize(
    "run",
    [
        "id;score\na;0,5\nb;-2\nc;1234,5\n",
        "a;0,5\nb;-2,0\nc;1.234,5\n",
        'ID,Prediction\na,"0,5"\nb,−2\nc,"1\u202f234,50"\n',
        'id,pred_score\nc,"1,234.5"\nb,-2.\na,.5\n',
        "id\tsimilarity\na\t5E-1\nb\t-2\nc\t1'234.5\n",
        "id,分数\na,０．５\nb,－２\nc,+1234.5\n",
        '{"a": 0.5, "b": -2, "c": "1234.5"}',
        '{"id": "a", "score": 0.5}\n{"id": "b", "score": -2}\n{"id": "c", "score": 1234.5}\n',
    ],
)
def test_numbers_as_people_write_them(run):
    assert score("number", TRUTH, run).metrics["mae"] == 0
    assert score("number", run, TRUTH).metrics["mae"] == 0


@pytest.mark.parametrize("run", ["0.5\n-2\n1234.5\n", "score\n0,5\n-2\n1234,5\n", "[0.5, -2, 1234.5]"])
def test_a_number_a_line(run):
    assert score("number", BY_POSITION, run).metrics["mae"] == 0


def test_a_column_of_decimal_commas_is_not_two_columns():
    assert score("number", "0,5\n0,7\n1,2\n1,9\n", "0.5\n0.7\n1.2\n1.9\n").metrics["mae"] == 0
    assert score("number", "10.05\n31.7\n52.2\n", "10,05\n31,7\n52,2\n").metrics["mae"] == 0
    assert score("number", "5\n7\n2\n", "0,5\n1,7\n2,2\n").metrics["mae"] == 0
    assert "one number or two fields" in refusal("number", BY_POSITION, "10,5\n31,7\n52,2\n").cause


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("nan", "missing or infinite"),
        ("-Infinity", "missing or infinite"),
        ("#N/A", "missing or infinite"),
        ("", "no number"),
        ("1e101", "beyond the limit"),
        ("1e999", "beyond the limit"),
        ("tensor(0.5)", "not a number"),
        ("45%", "not a number"),
        ("10²", "not a number"),
        ("1.2.3", "not a number"),
        ('"0,7"', "different decimal signs"),
        ("0,7", "needs quotation marks"),
    ],
)
def test_the_check_names_the_line_and_the_cause(cell, cause):
    checker = Checker(make_task("number"), file("id,text\na,x\nb,y\nc,z\n"))
    with pytest.raises(Refusal, match=cause) as caught:
        checker.check(file(f"id,score\na,0.5\nb,{cell}\nc,1\n"))
    assert caught.value.line == 3


@pytest.mark.parametrize("value", ["NaN", "null", "[1, 2]", "1" + "0" * 400])
def test_json_that_is_no_usable_number(value):
    run = f'{{"id": "a", "score": 1}}\n{{"id": "b", "score": {value}}}\n{{"id": "c", "score": 1}}\n'
    assert refusal("number", TRUTH, run).line == 2


@pytest.mark.parametrize(
    ("doubtful", "decimal", "plain"),
    [
        ("id\tscore\na\t1,250\nb\t987\n", "point", "a,1250\nb,987\n"),
        ("id\tscore\na\t1,250\nb\t987\n", "comma", "a,1.25\nb,987\n"),
        ("id\tscore\na\t1.250\nb\t987\n", "comma", "a,1250\nb,987\n"),
        ("id;score\na;1.251\nb;2.987\n", "point", "a,1.251\nb,2.987\n"),
    ],
)
def test_thousands_or_decimals_are_never_guessed(doubtful, decimal, plain):
    unsettled = refusal("number", doubtful, plain)
    assert isinstance(unsettled, Unsettled)
    assert (unsettled.option, unsettled.line) == ("decimal", 2)
    assert "nothing between thousands" in refusal("number", plain, doubtful).cause
    assert score("number", doubtful, plain, decimal=decimal).metrics["mae"] == 0
    assert "option decimal" in score("number", plain, doubtful, decimal=decimal).notices[0]


def test_auc_needs_a_truth_of_0_and_1():
    assert score("number", "id,label\na,TRUE\nb,false\n", "a,0.9\nb,0.2\n", rank_by="auc").metrics["auc"] == 1
    assert "no metric “auc”" in refusal("number", TRUTH, TRUTH, rank_by="auc").cause


def test_a_classification_sends_measurements_here():
    truth = "id,label\n" + "".join(f"{row},{row / 7}\n" for row in range(50))
    assert "the task number" in refusal("label", truth, truth).cause


def truth_of(numbers, **fields):
    names = ",".join(["id", "text", *fields, "score"])
    rows = zip(range(len(numbers)), *fields.values(), numbers, strict=True)
    return f"{names}\n" + "".join(f"{row[0]},item number {','.join(map(str, row))}\n" for row in rows)


@pytest.mark.parametrize("seed", range(5))
def test_the_input_is_the_same_whatever_the_numbers_and_hides_a_sorted_order(seed):
    random = np.random.default_rng(seed)

    def sorted_truth():
        numbers = np.sort(random.lognormal(size=200) * (random.random(200) < 0.4))
        return "id,text,score\n" + "".join(
            f"{row},item {row},{number}\n" for row, number in enumerate(numbers)
        )

    truth = sorted_truth()
    prepared = scorer("number", truth)
    assert prepared.input == scorer("number", sorted_truth()).input
    header, *rows = csv.reader(io.StringIO(prepared.input))
    places = [int(text.split()[1]) for _id, text in rows]
    assert header == ["id", "text"]
    assert abs(np.corrcoef(places, range(200))[0, 1]) < 0.3
    later_truth = prepared.task.truth_with_keys(file(truth).decode(), prepared.release.keys)
    assert prepared.checker.check(file(later_truth)) == []
    assert prepared.score([file(later_truth)])[0].metrics["mae"] == 0


def test_a_released_field_that_predicts_the_numbers_is_pointed_out():
    numbers, noise, other = np.random.default_rng(0).normal(size=(3, 400))
    truth = truth_of(numbers, rater=numbers + noise / 2, other=other)
    [warning] = scorer("number", truth, release="text,rater,other").release.warnings
    assert "“rater” predicts the answers" in warning


def test_the_sample_gets_a_score_and_the_baseline_is_the_training_mean():
    prepared = scorer("number", truth_of([0.5, 3, 1, 2]))
    sample, baseline = prepared.checker.sample(), prepared.checker.baseline(file(truth_of([1, 4])))
    assert prepared.score([file(sample)])[0].evidence
    assert baseline.split() == ["id,score", "0,2.5", "1,2.5", "2,2.5", "3,2.5"]


def test_statistics():
    statistics = make_task("number").statistics
    counts = statistics(file(truth_of([1, 3])).decode(), None)
    assert counts == {"items": 2, "mean": 2, "standard_deviation": 1}
    counts = statistics(file(truth_of([1, 0, 0])).decode(), file(truth_of([1])).decode())
    assert counts == {"items": 3, "items_0": 2, "items_1": 1, "items_in_training": 1}


def saved_by_numpy(*columns, **settings):
    text = io.StringIO()
    np.savetxt(text, np.column_stack(columns), **settings)
    return text.getvalue()


@pytest.mark.parametrize(
    "run",
    [
        "score,row\n-2,2\n0.5,1\n1234.5,3\n",
        ",score,row\n0,-2,2\n1,0.5,1\n2,1234.5,3\n",
        "0\n0.5\n-2.0\n1234.5\n",
        saved_by_numpy([0.5, -2, 1234.5], header="score"),
        saved_by_numpy([2, 1, 3], [-2, 0.5, 1234.5], delimiter=","),
    ],
)
def test_runs_from_pandas_and_numpy_for_an_input_without_ids(run):
    assert score("number", BY_POSITION, run).metrics["mae"] == 0


def test_ids_that_numpy_wrote_as_fractions():
    run = saved_by_numpy([20, 7, 3], [2.5, 0.5, 1])
    assert score("number", "id,score\n7,0.5\n20,2.5\n3,1\n", run).metrics["mae"] == 0


@pytest.mark.parametrize(
    "run", ["mean,std\n0.5,0.1\n-2,0.3\n1234.5,0.2\n", saved_by_numpy([0.5, -2, 1234.5], [1, 2, 3])]
)
def test_a_first_column_of_fractions_is_not_taken_for_ids(run):
    assert "unclear which column" in refusal("number", BY_POSITION, run).cause
