import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.model_output import Answer, best_answer
from tests.library.model_output.tensor import Tensor

# [CLS] Who [SEP] Ana met Bo [SEP]
WINDOW = {
    "context": "Ana met Bo",
    "start_logits": [0, 0, 0, 1, 0, 0, 0],
    "end_logits": [0, 0, 0, 0, 0, 1, 0],
    "offsets": [(0, 0), (0, 3), (0, 0), (0, 3), (4, 7), (8, 10), (0, 0)],
    "sequence_ids": [None, 0, None, 1, 1, 1, None],
}


def answer(**changes):
    return best_answer(**WINDOW | changes)


@pytest.mark.parametrize("kind", [list, tuple, np.array, Tensor, lambda row: [np.array(row)]])
def test_an_answer_is_cut_from_the_context(kind):
    rows = {name: kind(row) for name, row in WINDOW.items() if name != "context"}
    assert answer(**rows) == Answer("Ana met Bo", 0, 10, 2)


def test_the_question_and_special_tokens_are_no_answer():
    logits = [9, 9, 9, 0, 1, 0, 9]
    assert answer(start_logits=logits, end_logits=logits).text == "met"


def test_an_answer_does_not_end_before_it_starts():
    assert answer(start_logits=[0, 0, 0, 0, 0, 9, 0], end_logits=[0, 0, 0, 8, 0, 1, 0]).text == "Bo"


def test_the_maximum_length_counts_both_ends():
    assert [answer(max_tokens=limit).text for limit in (2, 3)] == ["Ana", "Ana met Bo"]


def test_the_best_span_need_not_have_one_of_the_best_starts_or_ends():
    starts, ends = [-99] * 50 + [1] + [5] * 50, [5] * 50 + [1] + [-99] * 50
    offsets = [(place, place + 1) for place in range(101)]
    assert best_answer("a" * 101, starts, ends, offsets, [1] * 101) == Answer("a", 50, 51, 2)


def test_the_context_may_come_first_and_other_offsets_may_be_none():
    offsets = [(0, 3), None, None, None]
    best = best_answer("Ana", [1, 9, 9, 9], [1, 9, 9, 9], offsets, [0, None, 1, None], context_sequence=0)
    assert best == Answer("Ana", 0, 3, 2)


def test_white_space_is_no_part_of_an_answer():
    logits = [0, 9, 9, 1]
    offsets = [(0, 3), (3, 3), (3, 4), (4, 7)]
    assert best_answer("Ana  Bo", logits, logits, offsets, [1] * 4) == Answer("Bo", 5, 7, 2)


def test_a_context_without_tokens_has_no_answer():
    assert best_answer(" \u200d", [1], [1], [(0, 0)], [None]) == Answer("", 0, 0, -math.inf)


@pytest.mark.parametrize(("threshold", "text"), [(None, "Ana met Bo"), (3, "Ana met Bo"), (2.5, ""), (0, "")])
def test_no_answer_must_win_by_more_than_the_threshold(threshold, text):
    assert answer(start_logits=[5, 0, 0, 1, 0, 0, 0], no_answer_threshold=threshold).text == text


def test_the_no_answer_token_may_come_last():
    best = answer(start_logits=[0, 0, 0, 1, 0, 0, 5], no_answer_threshold=0, no_answer_token=-1)
    assert best == Answer("", 0, 0, 5)


def test_a_window_without_the_answer_does_not_silence_the_one_that_has_it():
    logits, offsets = [[9, 0], [0, 1]], [[(0, 0), (0, 3)], [(0, 0), (4, 6)]]
    assert best_answer("Ana Bo", logits, logits, offsets, [[None, 1]] * 2, no_answer_threshold=0).text == "Bo"


@st.composite
def questions(draw):
    tokens = draw(st.lists(st.sampled_from(["a", "河", " bc", "😀 ", " ", ""]), min_size=1, max_size=12))
    edges = np.cumsum([0, *map(len, tokens)]).tolist()
    logit = st.sampled_from([-math.inf, -2, -0.5, 0, 1, 3])  # Few values, so that spans tie.
    width = draw(st.integers(1, len(tokens)))
    windows = []
    for first in range(0, len(tokens), draw(st.integers(1, width))):
        in_context = list(pairwise(edges[first : first + width + 1]))
        after = draw(st.integers(1, 2))
        offsets = [(0, 0), (0, 99), (0, 0), *in_context] + [(0, 0)] * after
        logits = st.lists(logit, min_size=len(offsets), max_size=len(offsets))
        windows.append(
            (draw(logits), draw(logits), offsets, [None, 0, None] + [1] * len(in_context) + [None] * after)
        )
    return "".join(tokens), windows


@given(questions(), st.integers(1, 14), st.sampled_from([None, -3, 0, 1.5]))
def test_answers_agree_with_trying_every_span(question, max_tokens, threshold):
    context, windows = question
    expected = ("", -math.inf)
    for starts, ends, offsets, sequences in windows:
        texts = [context[start:end] for start, end in offsets]
        usable = [token for token, text in enumerate(texts) if sequences[token] == 1 and text.strip()]
        for first in usable:
            for last in usable:
                if first <= last < first + max_tokens and starts[first] + ends[last] > expected[1]:
                    expected = (
                        context[offsets[first][0] : offsets[last][1]].strip(),
                        starts[first] + ends[last],
                    )
    no_answer = min(starts[0] + ends[0] for starts, ends, _, _ in windows)
    if threshold is not None and no_answer > expected[1] + threshold:
        expected = ("", no_answer)

    rows = zip(*windows, strict=True)
    best = best_answer(context, *rows, max_tokens=max_tokens, no_answer_threshold=threshold)
    assert (best.text, best.score) == expected
    assert context[best.start : best.end] == best.text


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"context": ["Ana met Bo"]}, "text of one paragraph"),
        ({"context": "Ana"}, "do not fit a context of 3 characters"),
        ({"start_logits": None}, "start_logits must be a list"),
        ({"start_logits": [[0] * 7]}, "end_logits needs a row for each window"),
        ({"end_logits": [0] * 6}, "start_logits has 7, end_logits has 6"),
        ({"end_logits": ["0"] * 7}, "one number for each token"),
        ({"end_logits": [math.nan] * 7}, "NaN or infinity"),
        ({"end_logits": [math.inf] * 7}, "NaN or infinity"),
        ({"offsets": [0] * 7}, "pair of whole numbers"),
        ({"offsets": [(0, 1)] * 4 + [None] * 3}, "differ in shape"),
        ({"offsets": [(3, 1)] * 7}, "run backwards"),
        ({"offsets": [(0, 0)] * 3 + [(4, 7), (0, 3), (0, 2), (0, 0)]}, "run backwards"),
        ({"sequence_ids": [None, 0, 0, 0, 0, 0, None]}, "No token has the sequence id 1"),
        ({"sequence_ids": [None, 1, None, 1, 1, 1, None]}, "stand together"),
        ({"max_tokens": 0}, "1 or more"),
        ({"no_answer_threshold": math.nan}, "not NaN"),
        ({"no_answer_threshold": 0, "no_answer_token": 3}, "special token"),
        ({"no_answer_threshold": 0, "no_answer_token": 7}, "special token"),
    ],
)
def test_bad_logits_and_offsets_are_refused(changes, cause):
    with pytest.raises(ValueError, match=cause):
        answer(**changes)
