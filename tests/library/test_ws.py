import random
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.library.helpers import file, refusal, score, scorer

TRUTH = "我们 喜欢 春天 。\n河水 很 清 。\n"


def long_text(words=3000):
    rng = random.Random(1)
    tokens = ["".join(chr(rng.randrange(0x4E00, 0x5200)) for _ in range(2)) for _ in range(words)]
    return "".join(" ".join(tokens[first : first + 10]) + "\n" for first in range(0, words, 10))


def spans(words):
    return dict(zip(pairwise(accumulate(map(len, words), initial=0)), words, strict=True))


@st.composite
def two_segmentations(draw):
    chars = draw(st.text("好人𠀀a", min_size=1, max_size=30))
    separators = st.lists(
        st.sampled_from(["", "", " ", "\n", "\u3000"]), min_size=len(chars), max_size=len(chars)
    )
    return ["".join(map("".join, zip(chars, draw(separators), strict=True))) for _ in range(2)]


@given(two_segmentations(), st.sets(st.text("好人𠀀a", min_size=1, max_size=2), min_size=1))
def test_equals_counting_by_offsets(texts, vocabulary):
    truth, run = texts
    true, predicted = spans(truth.split()), spans(run.split())
    right = true.keys() & predicted.keys()
    oov = {span for span, word in true.items() if word not in vocabulary}
    known = true.keys() - oov

    metrics = score("ws", truth, run + " ", training="\n".join(vocabulary)).metrics

    assert metrics["recall"] == pytest.approx(len(right) / len(true))
    assert metrics["precision"] == pytest.approx(len(right) / len(predicted))
    assert metrics["f1"] == pytest.approx(2 * len(right) / (len(true) + len(predicted)))
    assert metrics["oov_rate"] == pytest.approx(len(oov) / len(true))
    assert metrics["oov_recall"] == (pytest.approx(len(right & oov) / len(oov)) if oov else None)
    assert metrics["iv_recall"] == (pytest.approx(len(right & known) / len(known)) if known else None)


def test_oov_figures_are_undefined_without_training():
    metrics = score("ws", TRUTH, TRUTH).metrics
    assert [metrics[key] for key in ("f1", "oov_rate", "oov_recall", "iv_recall")] == [1, None, None, None]


def test_input_has_no_trace_of_the_words():
    assert scorer("ws", TRUTH).input == "我们喜欢春天。\n河水很清。\n"


def test_baseline_matches_from_the_left_and_stops_at_line_ends():
    checker = scorer("ws", "研究 生命 起\n源 了\n").checker
    assert checker.baseline(file("研究 研究生 生命 起源 命起源了")) == "研究生 命 起\n源 了\n"


@pytest.mark.parametrize(
    ("edit", "predicted", "right"),
    [
        (lambda word: word[0] + "X", 3000, 2999),
        (lambda word: word[0], 3000, 2999),
        (lambda word: word[0] + "X" + word[1], 3000, 2999),
        (lambda word: word + " X", 3001, 3000),
        (lambda word: "", 2999, 2999),
    ],
    ids=["replaced", "dropped", "inserted", "word added", "word dropped"],
)
@pytest.mark.parametrize("place", [0, 1234, -1])
def test_a_stray_difference_costs_only_its_word(edit, predicted, right, place):
    truth = long_text()
    word = truth.split()[place]
    result = score("ws", truth, truth.replace(word, edit(word)))
    assert result.tally.sum(axis=0)[:3].tolist() == [3000, predicted, right]
    assert "differs from the input" in result.notices[0]


def test_the_tolerance_is_one_character_in_a_thousand():
    truth = long_text()
    assert "6 characters" in score("ws", truth, truth + "X" * 6).notices[0]
    assert "after the end" in refusal("ws", truth, truth + "X" * 7).cause


def test_a_title_above_the_text_changes_nothing():
    result = score("ws", TRUTH, "Run 3, final\n\n" + TRUTH)
    assert result.metrics == score("ws", TRUTH, TRUTH).metrics
    assert "title" in result.notices[0]


LONG = long_text()
LINES = LONG.splitlines(keepends=True)


@pytest.mark.parametrize(
    ("truth", "run", "line", "cause"),
    [
        (TRUTH, " \n", None, "empty"),
        (TRUTH, "我们 喜欢 春天 。\n", 1, "after line 1 of 2"),
        (TRUTH, "我们 喜欢 春天 。\n河水", 2, "within line 2 of 2"),
        (TRUTH, TRUTH * 2, 3, "appended"),
        (TRUTH, "完全 不同 的 另一 篇 文章\n", 1, "another corpus"),
        (TRUTH, TRUTH.replace("们", "們").replace("欢", "歡"), 1, "Simplified and Traditional"),
        (TRUTH, TRUTH.replace("河", "?"), 2, "narrower encoding"),
        (TRUTH, TRUTH.replace(" ", "/n "), 1, "tags or separators"),
        ("好\n２０ 年\n", "好\n20 年\n", 2, "Full-width"),
        ("好\nGDP 增长\n", "好\ngdp 增长\n", 2, "letter case"),
        (LONG, "".join(LINES[:40] + LINES[41:]), 41, "dropped"),
        (LONG, "".join(LINES[:41] + LINES[40:]), 42, "repeated"),
        (LONG, LONG.replace(" ", ""), 1, "the input itself"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "",
)
def test_a_run_that_does_not_fit_is_refused_with_line_and_cause(truth, run, line, cause):
    refused = refusal("ws", truth, run)
    assert (refused.file, refused.line) == ("run", line)
    assert cause in refused.cause


def test_messages_do_not_depend_on_the_answers():
    other_truth = "我 们喜 欢春天。\n河 水很清 。\n"
    run = "我们 喜欢 秋天 。\n"
    assert str(refusal("ws", TRUTH, run)) == str(refusal("ws", other_truth, run))
