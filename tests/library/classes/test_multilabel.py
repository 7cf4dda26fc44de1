import csv
import io
import json
import random

import numpy as np
import pytest
from sklearn import metrics as oracle
from sklearn.preprocessing import MultiLabelBinarizer

from scoring import Refusal, make_task
from scoring.analysis import Analyst
from scoring.formats import records
from tests.library.exposure.leaks import share
from tests.library.helpers import assert_recent_figures, file, metrics_of_any, refusal, score, scorer

LABELS = ["anger", "fear", "joy"]
TRUE = [["anger"], ["fear", "joy"], [], ["joy"], ["anger", "fear", "joy"], ["fear"]]
GIVEN = [["anger", "joy"], ["fear"], [], ["fear"], ["anger", "fear", "joy"], []]


def table(header, rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([header, *rows] if header else rows)
    return text.getvalue()


def as_columns(sets, labels=LABELS, no=0, yes=1):
    rows = [[f"i{row}", *(yes if name in names else no for name in labels)] for row, names in enumerate(sets)]
    return table(["id", *labels], rows)


def as_lists(sets, write=";".join, separator=","):
    return table(["id", "labels"], [[f"i{row}", write(names)] for row, names in enumerate(sets)], separator)


def as_json(sets, write=list):
    return "".join(
        json.dumps({"id": f"i{row}", "labels": write(names)}) + "\n" for row, names in enumerate(sets)
    )


LAYOUTS = {
    "columns": as_columns,
    "columns of booleans": lambda sets: as_columns(sets, no=False, yes=True),
    "columns of floats": lambda sets: as_columns(sets, LABELS[::-1], 0.0, 1.0),
    "columns of exponents": lambda sets: as_columns(sets, no="0.000e+00", yes="1.000e+00"),
    "columns with blanks": lambda sets: as_columns(sets, no=""),
    "semicolons": as_lists,
    "commas": lambda sets: as_lists(sets, ", ".join),
    "commas in TSV": lambda sets: as_lists(sets, ",".join, "\t"),
    "bars": lambda sets: as_lists(sets, "|".join),
    "spaces": lambda sets: as_lists(sets, " ".join),
    "pandas": lambda sets: as_lists(sets, repr),
    "NumPy": lambda sets: as_lists(sets, lambda names: repr(names).replace(",", "")),
    "JSON in a cell": lambda sets: as_lists(sets, json.dumps),
    "JSON": as_json,
    "JSON of texts": lambda sets: as_json(sets, ",".join),
    "JSON by id": lambda sets: json.dumps({f"i{row}": names for row, names in enumerate(sets)}),
    "JSON of flags": lambda sets: as_json(sets, lambda names: {name: name in names for name in LABELS}),
    "a printed dict": lambda sets: as_lists(sets, lambda names: {name: name in names for name in LABELS}),
    "NumPy's strings": lambda sets: as_lists(sets, lambda names: list(np.array(names))),
    "repeats": lambda sets: as_json(sets, lambda names: names * 2),
}


@pytest.mark.parametrize("seed", range(25))
def test_equals_scikit_learn(seed):
    rng = random.Random(seed)
    labels = [f"l{number}" for number in range(rng.choice([2, 5, 20]))]

    def some(names):
        return rng.sample(names, rng.choice([0, 1, 1, 2]))

    true = [[labels[0]]] + [some(labels) for _ in range(rng.choice([3, 40]))]
    given = [names if rng.random() < 0.4 else some([*labels, "stray"]) for names in true]
    truth = rng.choice([as_columns(true, labels), as_lists(true), as_json(true)])
    run = rng.choice([as_columns(given, [*labels, "stray"]), as_lists(given), as_json(given)])

    ours = metrics_of_any("multilabel", truth, run)

    binarizer = MultiLabelBinarizer().fit([[*labels, "stray"]])
    expected, predicted = binarizer.transform(true), binarizer.transform(given)
    present = expected.any(axis=0).nonzero()[0]
    figures = {
        "macro_f1": oracle.f1_score(expected, predicted, average="macro", labels=present),
        "micro_f1": oracle.f1_score(expected, predicted, average="micro"),
        "item_f1": oracle.f1_score(expected, predicted, average="samples", zero_division=1),
        "exact_match": oracle.accuracy_score(expected, predicted),
    }
    assert {key: ours[key] for key in figures} == pytest.approx(figures)


@pytest.mark.parametrize("write", LAYOUTS.values(), ids=LAYOUTS)
def test_any_layout_scores_alike_in_truth_and_run(write):
    expected = score("multilabel", as_columns(TRUE), as_columns(GIVEN))
    for truth, run in [(write(TRUE), as_columns(GIVEN)), (as_columns(TRUE), write(GIVEN))]:
        result = score("multilabel", truth, run)
        assert (result.metrics, result.notices) == (expected.metrics, [])
    named = score("multilabel", as_columns(TRUE), write(GIVEN), answer=LABELS)
    assert named.metrics == expected.metrics


def test_rows_of_flags_without_names_are_numbered_from_0_or_named_by_the_option():
    def vector(names):
        return [int(name in names) for name in LABELS]

    expected = score("multilabel", as_columns(TRUE), as_columns(GIVEN)).metrics["micro_f1"]
    numbers = as_json(TRUE, lambda names: list(map(LABELS.index, names)))
    bare = table(None, [[f"i{row}", *vector(names)] for row, names in enumerate(GIVEN)])
    for run in (as_json(GIVEN, vector), as_lists(GIVEN, vector), bare):
        assert score("multilabel", numbers, run).metrics["micro_f1"] == expected
        assert score("multilabel", as_columns(TRUE), run, answer=LABELS).metrics["micro_f1"] == expected
        assert "Use these" in refusal("multilabel", as_columns(TRUE), run).cause


@pytest.mark.parametrize(
    "write", [",".join, " ".join, json.dumps, lambda names: " ".join(f"__label__{name}" for name in names)]
)
@pytest.mark.parametrize("heading", ["", "labels\n"])
def test_without_ids_a_blank_line_is_an_item_without_labels(write, heading):
    truth = table(["text", "labels"], [[f"a text {row}", ";".join(names)] for row, names in enumerate(TRUE)])
    run = heading + "".join(write(names) + "\n" for names in GIVEN)
    assert (
        score("multilabel", truth, run).metrics == score("multilabel", as_json(TRUE), as_json(GIVEN)).metrics
    )


def test_fasttext():
    truth = "__label__oven __label__cast-iron how hot, and why?\n__label__oven is it on?\n"
    prepared = scorer("multilabel", truth)
    assert "oven" not in prepared.input
    assert prepared.score([file("__label__oven\n__label__oven\n")])[0].metrics["micro_f1"] == 0.8


def test_labels_may_hold_spaces_and_commas():
    sets = [
        ["Name calling, labelling"],
        ["Doubt", "Loaded language"],
        ["Loaded language", "Name calling, labelling"],
    ]
    for truth in (as_json(sets), as_lists(sets)):
        assert score("multilabel", truth, as_lists(sets, "|".join)).metrics["exact_match"] == 1

    unclear = as_lists([["red wine"], ["olive oil"]])
    assert "label_separator" in refusal("multilabel", unclear, unclear).cause
    assert len(scorer("multilabel", unclear, label_separator="space").answer_set) == 4
    assert len(scorer("multilabel", unclear, label_separator="none").answer_set) == 2


RUN = as_columns(GIVEN)


@pytest.mark.parametrize(
    ("run", "line", "cause"),
    [
        (RUN.replace("i1,0,1", "i1,0,0.7"), 3, "“fear” has “0.7” where 0 or 1"),
        (RUN.replace("i1,0,1,0", "i1,0,1"), 3, "“joy” has “” where 0 or 1"),
        (as_columns(GIVEN, no=0.25, yes=0.75), 2, "“0.75” where 0 or 1"),
        (RUN.replace("joy", "fear"), 1, "two columns"),
        (RUN.replace("i5", "i4"), 7, "repeated from line 6"),
        (as_columns(GIVEN[:-1]), 6, "lacks 1 id"),
        (
            as_json(GIVEN, lambda names: [{"label": name, "score": 1} for name in names]),
            1,
            "list of their names",
        ),
        (as_lists(GIVEN).replace("fear;joy", "fear,joy"), 6, "needs quotation marks"),
    ],
    ids=range(8),
)
def test_a_bad_run_is_refused_with_line_and_cause(run, line, cause):
    refused = refusal("multilabel", as_columns(TRUE), run)
    assert (refused.line, cause in refused.cause) == (line, True), refused


def test_a_column_that_a_run_lacks_is_pointed_out():
    run = as_columns(GIVEN, LABELS[:2])
    assert "label “joy”" in refusal("multilabel", as_columns(TRUE), run, answer=LABELS).cause
    assert "never gives them: “joy”" in score("multilabel", as_columns(TRUE), run).notices[0]


def with_texts(sets, ids=None):
    labels = sorted(set().union(*sets))
    ids = ids or random.Random(0).sample(range(10**5, 10**6), len(sets))
    rows = [
        [id, f"text number {id} here", *(int(name in names) for name in labels)]
        for id, names in zip(ids, sets, strict=True)
    ]
    return table(["id", "text", *labels], rows)


def test_a_faulty_column_of_the_truth_is_refused_and_not_released():
    truth = with_texts(TRUE).replace("here,1,0,0", "here,2,0,0")
    with pytest.raises(Refusal, match="line 2: The column “anger” has “2”"):
        scorer("multilabel", truth)


def noisy_sets(rng, items=300, labels=14):
    return [[f"l{label}" for label in range(labels) if rng.random() < 0.5] for _ in range(items)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("share", [0.03, 0.5])
def test_an_order_or_ids_that_predict_one_label_are_replaced(seed, share):
    rng = random.Random(seed)
    sets = [names + ["told"] * (row < share * 300) for row, names in enumerate(noisy_sets(rng))]
    numbered = list(zip(range(1000, 1300), sets, strict=True))
    rng.shuffle(numbered)
    ids, shuffled = map(list, zip(*numbered, strict=True))

    for truth in (with_texts(sets), with_texts(shuffled, ids)):
        prepared = scorer("multilabel", truth)
        assert prepared.release.keys
        assert records.read(prepared.input).header == ["id", "text"]
        later = prepared.task.truth_with_keys(file(truth).decode(), prepared.release.keys)
        assert prepared.checker.check(file(later)) == []
        assert prepared.score([file(later)])[0].metrics["exact_match"] == 1


@pytest.mark.parametrize("seed", range(4))
def test_the_input_does_not_depend_on_the_labels(seed):
    rng = random.Random(seed)
    rare = [f"rare{number}" for number in range(60)]
    truths = [
        with_texts([[*names, rng.choice(rare)] for names in noisy_sets(rng, labels=3)]) for _ in range(2)
    ]
    first, second = (scorer("multilabel", truth) for truth in truths)
    assert (first.input, first.release.keys) == (second.input, {})


def test_baseline_sample_and_statistics():
    truth = with_texts(TRUE)
    prepared = scorer("multilabel", truth)
    baseline = prepared.checker.baseline(file(as_lists([["joy"], ["fear", "joy"]])))
    assert set(records.read(baseline).columns[1]) == {"joy"}
    assert prepared.checker.check(file(prepared.checker.sample())) == []
    statistics = prepared.task.statistics(file(truth).decode(), None)
    assert statistics | {"classes": 3, "items": 6, "unlabelled_items": 1, "items_joy": 3} == statistics


def test_a_label_that_no_item_has_is_left_out_of_the_macro_average():
    prepared = scorer("multilabel", as_columns(TRUE, [*LABELS, "disgust"]))
    assert "“disgust”" in prepared.warnings[0]
    assert prepared.score([file(as_lists(TRUE))])[0].metrics["macro_f1"] == 1


def test_the_review_marks_each_label():
    review = Analyst(make_task("multilabel"), file(as_lists(TRUE))).review(file(RUN))
    assert [(mistake.row, mistake.kind) for mistake in review.mistakes] == [
        (0, "spurious label"),
        (1, "missed label"),
        (3, "missed label"),
        (3, "spurious label"),
        (5, "missed label"),
    ]
    assert review.confusions == {("joy", "fear"): 1}
    assert [[piece.text for piece in line.pieces if piece.differs] for line in review.show(0)] == [
        [],
        [],
        ["joy"],
    ]


@pytest.mark.parametrize(
    "truth", [with_texts(TRUE), as_json(TRUE[:2]), as_lists(TRUE, repr), "__label__a __label__b text\n"]
)
def test_the_task_label_names_this_one(truth):
    assert "task multilabel" in refusal("label", truth, truth).cause


def test_the_figures_of_the_emotion_task(data):
    assert_recent_figures(data, "multilabel/emotion", "--truth=emotion/truth.csv")


@pytest.mark.parametrize("layout", [as_columns, as_json, as_lists])
@pytest.mark.parametrize("other_layout", [as_columns, as_json])
def test_no_file_may_hold_the_truth_in_any_layout(layout, other_layout):
    rng = random.Random(0)
    true, others = ([[name for name in LABELS if rng.random() < 0.4] for _ in range(200)] for _ in range(2))
    assert share("multilabel", layout(true), other_layout(true) + "\n\n") > 0.5
    assert share("multilabel", layout(true), other_layout(others)) <= 0.5
