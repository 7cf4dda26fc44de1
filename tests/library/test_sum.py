from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from tests.library.helpers import score

KINDS = ["rouge1", "rouge2", "rougeL", "rougeLsum"]
WORDS = ["a", "b", "c", "A,", "d_e", "7", "<n>", "--"]
WORDS += ["run", "running", "flies", "fly", "dying", "die", "happily"]


def summary(words, longest):
    return st.lists(st.sampled_from(words), max_size=longest).map(" ".join)


def assert_equals_rouge_score(rows, stem):
    rows = [*rows, ["end"] * len(rows[0])]
    run, *references = ("".join(f"{line}\n" for line in column) for column in zip(*rows, strict=True))
    oracle = RougeScorer(KINDS, use_stemmer=stem)
    split = [[line.replace("<n>", "\n") for line in row] for row in rows]
    theirs = [oracle.score_multi(targets, prediction) for prediction, *targets in split]

    metrics = score("sum", references, run, stem=stem).metrics

    for kind in KINDS:
        for suffix, field in (("", "fmeasure"), ("_recall", "recall"), ("_precision", "precision")):
            expected = mean(getattr(scores[kind], field) for scores in theirs)
            assert metrics[kind + suffix] == pytest.approx(expected), kind


@settings(max_examples=300)
@given(
    st.integers(2, 4).flatmap(
        lambda texts: st.lists(st.tuples(*[summary(WORDS, 20)] * texts), min_size=1, max_size=3)
    ),
    st.booleans(),
)
def test_equals_rouge_score(rows, stem):
    assert_equals_rouge_score(rows, stem)


@given(
    st.lists(st.sampled_from([5, 62, 63, 64, 65, 140]), min_size=4, max_size=4),
    st.randoms(use_true_random=True),
)
def test_equals_rouge_score_on_sentences_longer_than_a_machine_word(lengths, rng):
    sentences = [" ".join(rng.choices("abcdefghijklmnop", k=length)) for length in lengths]
    assert_equals_rouge_score([("<n>".join(sentences[:2]), "<n>".join(sentences[2:]))], stem=False)


@pytest.mark.parametrize(
    ("truth", "run", "rouge1"),
    [
        ("Größe café", "GRÖSSE cafe\u0301", 0.5),
        ("नदी में बाढ़", "नदी में पानी", 2 / 3),
        ("河水GDP上涨", "河水gdp下降", 0.6),
        ("น้ำมา", "น้ำไป", 0.6),
    ],
)
def test_any_script(truth, run, rouge1):
    assert score("sum", truth, run).metrics["rouge1"] == pytest.approx(rouge1)
