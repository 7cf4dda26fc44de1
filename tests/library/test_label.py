from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import Scorer, limits, make_task
from tests.library.helpers import file, refusal, score, scorer

TRUTH = 'id,text,label\n007,"Well, yes",yes\n008,Sure,yes\n009,"No\nway",no\n010,Never,no\n'
RUN = "id,label\n007,yes\n008,no\n009,no\n010,no\n"


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcd")), min_size=1, max_size=20),
    st.randoms(),
)
def test_equals_a_plain_version(pairs, rng):
    truth, run = ([f"{number},{pair[side]}\n" for number, pair in enumerate(pairs)] for side in (0, 1))
    rng.shuffle(run)
    flat = [label for pair in pairs for label in pair]
    classes = {true for true, _ in pairs}
    by_class = {f"f1_{name}": 2 * pairs.count((name, name)) / flat.count(name) for name in classes}

    prepared = Scorer(make_task("label"), file("id,label\n" + "".join(truth)), checks_answers=False)
    metrics = prepared.score([file("".join(run))])[0].metrics

    accuracy = mean(true == predicted for true, predicted in pairs)
    expected = {"macro_f1": mean(by_class.values()), "accuracy": accuracy, **by_class}
    assert {key: metrics[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    "run",
    [
        RUN.replace(",", "\t"),
        RUN.replace(",", " ; ").upper(),
        RUN.replace("\n", ",,\r\n,,,\r\n"),
        RUN.replace("\n0", "\n").replace("\n0", "\n"),
        RUN.replace("id,label\n", ""),
        RUN.replace("id,label", "tweet_id,Prediction"),
        RUN.replace("id,label", "Nummer,Klasse"),
        "sep=,\nMy run, final\n\n" + RUN,
        ",label,id,score\n0,yes,007,.9\n1,no,008,.6\n2,no,009,.7\n3,no,010,.8\n",
        'id\ttext\tlabel\n007\t"Well\tyes\n008\tSure\tno\n009\tNo\tno\n010\t"Never" again\tno\n',
        RUN.replace("yes", "Ｙｅｓ."),
        RUN.encode("utf-16"),
    ],
    ids=range(12),
)
def test_a_run_as_people_save_it_scores_like_the_clean_one(run):
    metrics = score("label", TRUTH, run).metrics
    assert metrics == score("label", TRUTH, RUN).metrics
    figures = [metrics[key] for key in ("macro_f1", "accuracy", "f1_no", "f1_yes")]
    assert figures == pytest.approx([11 / 15, 0.75, 0.8, 2 / 3])


def test_numbers_as_a_spreadsheet_rewrites_them():
    assert score("label", "id,label\na,0\nb,1\n", "id,label\nA,0.0\nB,1.0\n").metrics["accuracy"] == 1


@pytest.mark.parametrize(
    ("run", "line", "cause"),
    [
        (RUN.replace("009,no\n", ""), 4, "lacks 1 id of the input's 4, first “009”"),
        (RUN + "008,yes\n", 6, "repeated from line 3"),
        (RUN + "Total,4\n", 6, "not in the input"),
        ("id,label\nx,yes\n", 2, "another corpus"),
        (RUN.replace("008,no", "008,"), 3, "no label"),
        (RUN.replace("008,no", "008,no,really"), 3, "3 cells"),
        (RUN.replace("008,no", '008,"no'), 3, "unclosed quotation mark"),
        ("id,label,prediction\n007,a,b\n", 1, "unclear which column"),
        (RUN + "," * 10_001, 6, "limit of 10,000"),
        ("yes\nno\nno\nno\n", 1, "has no ids"),
    ],
    ids=range(10),
)
def test_a_bad_run_is_refused_with_line_and_cause(run, line, cause):
    refused = refusal("label", TRUTH, run)
    assert refused.line == line
    assert cause in refused.cause


def test_labels_that_differ_only_in_case_need_a_decision():
    truth = "id,label\n1,a\n2,a\n3,A\n"
    assert str(refusal("label", truth, truth)).startswith(
        "truth, line 4: The labels “A” and “a” may be one class"
    )
    assert score("label", truth, truth.lower(), case_sensitive=True).metrics["f1_A"] == 0


def test_a_rare_class_does_not_drag_a_perfect_runs_interval_down():
    truth = "id,label\nx,rare\n" + "".join(f"{number},usual\n" for number in range(50))
    assert score("label", truth, truth).intervals["macro_f1"] == (1, 1)


def test_baseline_is_the_majority_class():
    baseline = scorer("label", TRUTH).checker.baseline(file("id,label\n1,no\n2,yes\n3,no\n"))
    assert baseline.split() == ["id,label", "007,no", "008,no", "009,no", "010,no"]


def test_too_many_classes_are_refused():
    truth = "id,label\n" + "".join(f"{number},c{number}\n" for number in range(limits.CLASSES + 1))
    assert "limit is 2,000 classes" in refusal("label", truth, truth).cause


def test_repairs_are_reported():
    run = "My run\n" + RUN.replace("007,yes", "7,YES").replace("010,no", "010,maybe")
    title, ids, respelled, unknown = score("label", TRUTH, run).notices
    assert ("title" in title, "1 id matched" in ids) == (True, True)
    assert respelled.endswith("case or form: “YES”.")
    assert unknown.endswith("count as wrong: “maybe”.")
