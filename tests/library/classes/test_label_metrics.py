import json
import random

import pytest
from sklearn import metrics as oracle

from scoring import Refusal
from scoring.comparison import compare
from tests.library.helpers import assert_recent_figures, bakeoff, file, metrics_of_any, refusal, score, scorer

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")


def table(labels):
    return "id,label\n" + "".join(f"i{number},{label}\n" for number, label in enumerate(labels))


def by_scikit_learn(true, given, positive, beta):
    over_truth = {"labels": sorted(set(true)), "zero_division": 0}
    precision, recall, f1, _ = oracle.precision_recall_fscore_support(
        true, given, average="macro", **over_truth
    )
    figures = {
        "macro_f1": f1,
        "accuracy": oracle.accuracy_score(true, given),
        "weighted_f1": oracle.f1_score(true, given, average="weighted", **over_truth),
        "macro_precision": precision,
        "macro_recall": recall,
        "f1_of_macro": 2 * precision * recall / (precision + recall or 1),
        "mcc": oracle.matthews_corrcoef(true, given),
        "kappa": oracle.cohen_kappa_score(true, given),
        "quadratic_kappa": oracle.cohen_kappa_score(true, given, weights="quadratic"),
        "f_positive": oracle.fbeta_score(true, given, beta=beta, labels=[positive], average="macro"),
    }
    return {key: None if value != value else value for key, value in figures.items()}


@pytest.mark.parametrize("seed", range(40))
def test_every_metric_equals_scikit_learn(seed):
    rng = random.Random(seed)
    grades = rng.sample(range(-3, 30), rng.choice([1, 2, 3, 5, 18]))
    guesses = rng.sample(grades, rng.randint(1, len(grades))) + rng.sample(
        range(-5, 35), rng.choice([0, 1, 4])
    )
    true = rng.choices(grades, k=rng.choice([1, 4, 60]))
    skill = rng.choice([0, 0.6, 1])
    given = [label if rng.random() < skill else rng.choice(guesses) for label in true]
    beta = rng.choice([0.5, 1, 2])

    ours = metrics_of_any("label", table(true), table(given), positive=true[0], beta=beta)

    expected = by_scikit_learn(true, given, true[0], beta)
    assert {key: ours[key] for key in expected} == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("language", ["pcm", "sw", "twi"])
def test_the_figures_of_afrisenti(data, language):
    assert_recent_figures(data, f"label/{language}", f"--truth=afrisenti/{language}_test.tsv")


WORDS = ["low", "low", "medium", "high", "high", "medium"]
GUESSES = ["low", "high", "medium", "high", "medium", "low"]


def test_words_have_only_the_order_that_is_given():
    assert "quadratic_kappa" not in score("label", table(WORDS), table(GUESSES)).metrics
    assert "option order" in refusal("label", table(WORDS), table(GUESSES), rank_by="quadratic_kappa").cause

    order = ["low", "fair", "medium", "high"]
    given = [*GUESSES[:-1], "fair"]
    ours = metrics_of_any("label", table(WORDS), table(given), order="Low, fair, medium,high")
    expected = oracle.cohen_kappa_score(WORDS, given, labels=order, weights="quadratic")
    assert ours["quadratic_kappa"] == pytest.approx(expected)


@pytest.mark.parametrize("stray", ["unsure", "1.5"])
def test_a_label_that_is_no_grade_counts_as_the_farthest(stray):
    truth = table([1, 2, 3, 3, 2])
    with_stray, farthest = (
        metrics_of_any("label", truth, table([first, 2, 3, 2, 2])) for first in (stray, 3)
    )
    assert with_stray["quadratic_kappa"] == farthest["quadratic_kappa"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"order": "low,high"}, "lacks “medium”"),
        ({"order": "low,medium,high,LOW"}, "“low” twice"),
        ({"positive": "hihg"}, "“hihg”, which is not among the truth's classes: “high”"),
        ({"beta": 2}, "option positive"),
        ({"positive": "high", "beta": 0}, "above 0"),
        ({"rank_by": "f_positive"}, "option positive"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, cause):
    with pytest.raises(Refusal, match=cause):
        scorer("label", table(WORDS), **options)


def test_every_metric_can_rank():
    rng = random.Random(1)
    true = rng.choices([1, 2, 3], k=150)
    runs = [[label if rng.random() < skill else rng.randint(1, 3) for label in true] for skill in (0.9, 0.2)]
    for metric in scorer("label", table(true), positive=1).metrics:
        prepared = scorer("label", table(true), positive=1, rank_by=metric.key)
        good, poor = results = prepared.score([file(table(run)) for run in runs])
        low, high = good.intervals[metric.key]
        [comparison] = compare(prepared, results, [(0, 1)])
        assert poor.metrics[metric.key] < low < good.metrics[metric.key] < high
        assert comparison.is_significant


def test_the_table_stays_narrow_and_the_json_has_every_figure(tmp_path):
    truth = tmp_path / "truth.csv"
    truth.write_text(table([0, 1, 1, 0]))
    command = ["score", "label", "--truth", truth, truth, "--rank-by", "mcc", "--option", "positive=1"]

    heading = bakeoff(*command).output.splitlines()[0]
    [run] = json.loads(bakeoff(*command, "--json").output)["runs"]

    assert " ".join(heading.split()) == "Run Rank MCC 95% interval Macro F1 Accuracy F1 1 F 0 F 1"
    assert run["metrics"].keys() >= {"weighted_f1", "kappa", "quadratic_kappa", "f_positive"}
