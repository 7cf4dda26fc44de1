"""Macro F, partial credit and F of one tag, for entities and for tagged tokens."""

import json
import random
from statistics import fmean

import pytest
from seqeval.metrics import classification_report
from seqeval.metrics.sequence_labeling import get_entities
from sklearn.metrics import f1_score, fbeta_score

from scoring import File, Scorer, make_task
from scoring.stats.tallies import Sparse
from tests.library.helpers import columns, file, metrics_of_any, refusal, score, scorer


def tagged(sentences):
    return columns(
        *(" ".join(f"w{row}x{at}/{tag}" for at, tag in enumerate(tags)) for row, tags in enumerate(sentences))
    )


def random_pair(seed, true_tags, other_tags):
    rng = random.Random(seed)
    truth = [rng.choices(true_tags, k=rng.randint(1, 6)) for _ in range(rng.randint(2, 40))]
    run = [
        [tag if rng.random() < 0.6 else rng.choice(true_tags + other_tags) for tag in tags] for tags in truth
    ]
    return truth, run


def mean_credit(side, other):
    covered = {(kind, at) for kind, first, last in get_entities(other) for at in range(first, last + 1)}
    spans = get_entities(side)
    return fmean(fmean((kind, at) in covered for at in range(first, last + 1)) for kind, first, last in spans)


@pytest.mark.parametrize("seed", range(20))
def test_entities_equal_seqeval_and_a_plain_overlap(seed):
    tags = [f"{place}-T{kind}" for place in "BII" for kind in range(30 if seed % 2 else 2)]
    truth, run = random_pair(seed, [*tags, "O", "O"], ["B-NEW"])
    report = classification_report(truth, run, output_dict=True, zero_division=0)
    true_types = {kind for kind, _, _ in get_entities(truth)}
    recall, precision = mean_credit(truth, run), mean_credit(run, truth)

    metrics = metrics_of_any("ner", tagged(truth), tagged(run))

    assert metrics["macro_f1"] == pytest.approx(fmean(report[kind]["f1-score"] for kind in true_types))
    assert metrics["overlap_f1"] == pytest.approx(2 * precision * recall / (precision + recall))
    assert metrics["f1"] == pytest.approx(report["micro avg"]["f1-score"])


@pytest.mark.parametrize("seed", range(20))
def test_tags_equal_scikit_learn(seed):
    truth, run = random_pair(seed, [f"T{kind}" for kind in range(60 if seed % 2 else 3)], ["NEW"])
    true, given = ([tag for tags in side for tag in tags] for side in (truth, run))

    metrics = metrics_of_any("pos", tagged(truth), tagged(run), positive=true[0].lower(), beta=0.5)

    settings = {"average": "macro", "zero_division": 0}
    assert metrics["macro_f1"] == pytest.approx(f1_score(true, given, labels=sorted(set(true)), **settings))
    assert metrics["f_positive"] == pytest.approx(
        fbeta_score(true, given, beta=0.5, labels=true[:1], **settings)
    )


@pytest.mark.parametrize("task", ["ner", "pos"])
def test_many_classes_keep_the_tally_small_and_the_table_narrow(task):
    truth = tagged([[f"B-T{row}", "O"] for row in range(200)])
    assert isinstance(score(task, truth, truth).tally, Sparse)
    assert not {"macro_f1", "overlap_f1"} & {
        metric.key for metric in scorer(task, truth).metrics if metric.is_shown
    }


@pytest.mark.parametrize("task", ["ner", "pos"])
def test_a_rare_class_that_is_all_right_still_leaves_doubt(task):
    truth = [["B-COMMON", "O"]] * 400 + [["B-RARE", "O"]] * 2
    run = [["O", "O"]] * 4 + truth[4:]
    result = score(task, tagged(truth), tagged(run), rank_by="macro_f1")
    low, high = result.intervals["macro_f1"]
    assert low < 0.9 < result.metrics["macro_f1"] <= high


def test_nothing_marked_scores_nothing():
    metrics = score("ner", tagged([["O", "O"]]), tagged([["O", "O"]]), rank_by="macro_f1").metrics
    assert (metrics["macro_f1"], metrics["overlap_f1"]) == (0, 0)


def test_the_positive_tag_must_be_named_and_is_signed():
    truth = tagged([["c", "i"]])
    assert "option positive" in refusal("pos", truth, truth, rank_by="f_positive").cause
    assert "“c”, “i”" in refusal("pos", truth, truth, positive="x").cause
    assert "positive:i" in scorer("pos", truth, positive="i").signature
    assert "positive" not in Scorer(make_task("pos"), file(truth)).signature


@pytest.mark.parametrize(
    ("corpus", "truth", "options"),
    [("ner/multiconer", "truth.conll", {}), ("pos/multiged", "truth.tsv", {"positive": "i", "beta": 0.5})],
)
def test_the_published_tasks_figures(data, corpus, truth, options):
    task, slug = corpus.split("/")
    folder = data / "recent"
    prepared = Scorer(make_task(task, "", options), File.read(folder / slug / truth))
    for run, figures in json.loads((folder / "expected.json").read_text())[corpus].items():
        [result] = prepared.score([File.read(folder / run)])
        assert {key: result.metrics[key] for key in figures} == pytest.approx(figures, abs=1e-6)
