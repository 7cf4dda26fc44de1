import doctest
import math
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import model_output
from scoring.model_output import IGNORED, Answer, best_answer, label_pieces, label_words, one_sequence
from tests.library.helpers import columns, score

NAMES = ["O", "B-PER", "I-PER"]


class Tensor:
    """Like a tensor on a GPU, which NumPy cannot read."""

    def __init__(self, values):
        self.ndim, self.tolist = np.ndim(values), lambda: values


# Labels for pieces


def test_later_pieces_continue_the_word_and_special_tokens_are_ignored():
    pieces = label_pieces([None, 0, 0, 1, 1, 2, 2, None, None], ["B-PER", "I-PER", "O"])
    assert pieces == [-100, "B-PER", "I-PER", "I-PER", "I-PER", "O", "O", -100, -100]


@pytest.mark.parametrize(
    ("labels", "later"),
    [
        ("B-X E-X S-Y O", "I-X I-X I-Y O"),
        ("B-X L-X U-Y", "I-X I-X I-Y"),
        ("B-X M-X E-X S-Y", "M-X M-X M-X M-Y"),
        ("B M E S", "M M M M"),
        ("B I O", "I I O"),
        ("B-ORG-B B_ORG ORG-B", "I-ORG-B I_ORG ORG-I"),
        ("NN M SYM -LRB- BES", "NN M SYM -LRB- BES"),
    ],
)
def test_each_scheme_has_its_inside_form(labels, later):
    words = labels.split()
    pieces = label_pieces(np.arange(len(words)).repeat(2), words)
    assert (pieces[::2], pieces[1::2]) == (words, later.split())


@pytest.mark.parametrize("labels", [["B-PER", "O"], [1, 0], np.array([1, 0]), Tensor([1, 0])])
@pytest.mark.parametrize("names", [NAMES, dict(enumerate(NAMES))])
def test_with_names_the_pieces_get_ids(labels, names):
    assert label_pieces([None, 0, 0, 1, None], labels, names) == [IGNORED, 1, 2, 0, IGNORED]


def test_names_decide_the_scheme_and_may_come_in_any_order():
    assert label_pieces([0, 0], ["S-X"], ["M-X", "O", "E-X", "S-X", "B-X"]) == [3, 0]


def test_first_only_ignores_later_pieces_and_needs_no_inside_label():
    assert label_pieces([0, 0, 1], [1, 0], ["O", "B-PER"], first_only=True) == [1, IGNORED, 0]


def test_an_ignored_word_stays_ignored():
    assert label_pieces([0, 0, 1], [IGNORED, 1], NAMES) == [IGNORED, IGNORED, 1]


def test_one_sentence_of_a_pair_is_labelled():
    word_ids, sequence_ids = [None, 0, 1, None, 0, 0, None], [None, 0, 0, None, 1, 1, None]
    first, second = (one_sequence(word_ids, sequence_ids, number) for number in (0, 1))
    assert label_pieces(second, [1], NAMES) == [IGNORED] * 4 + [1, 2, IGNORED]
    assert label_words(first, [0, 1, 2, 0, 0, 0, 0], 2, NAMES) == ["B-PER", "I-PER"]


# Labels for words


@pytest.mark.parametrize("kind", [list, np.array, Tensor])
def test_the_first_piece_decides(kind):
    assert label_words(kind([None, 0, 0, 1, 1, None]), kind([2, 1, 0, 0, 1, 2]), 2, NAMES) == ["B-PER", "O"]


def test_dropped_and_cut_off_words_keep_the_run_aligned():
    truth = columns("Ana/B-PER \u200d/O met/O Bo/B-PER")
    words = ["Ana", "\u200d", "met", "Bo"]
    tags = label_words([None, 0, 0, 2, None], [0, 1, 2, 0, 0], len(words), NAMES)
    result = score("ner", truth, columns(" ".join(map("/".join, zip(words, tags, strict=True)))))
    assert (result.metrics["precision"], result.metrics["recall"]) == (1, 0.5)


def test_a_text_without_pieces_gets_the_missing_label():
    assert label_words([None, None], ["NN", "NN"], 2, missing="X") == ["X", "X"]
    assert label_words([], [], 0) == []


def test_the_window_with_more_context_decides():
    assert label_words([[0, 1, 2, 3, 4], [2, 3, 4, 5, 6]], [["a"] * 5, ["b"] * 5], 7) == list("aaaabbb")


def test_a_window_that_opens_within_a_word_does_not_label_it():
    assert label_words([[0, 1], [1, 1, 2]], [[0, 1], [2, 2, 0]], 3, NAMES) == ["O", "B-PER", "O"]


@st.composite
def cut_texts(draw):
    """The word of each piece, and the pieces in each window. A word may have no piece."""
    sizes = draw(st.lists(st.integers(0, 4), min_size=1, max_size=10))
    words = [word for word, size in enumerate(sizes) for _ in range(size)]
    width = draw(st.integers(1, 8))
    starts = range(0, len(words), draw(st.integers(1, width)))[: draw(st.integers(1, 40))]
    return len(sizes), words, [range(start, min(start + width, len(words))) for start in starts]


@given(cut_texts())
def test_words_agree_with_a_search_for_each_first_piece(text):
    word_count, words, windows = text
    expected = []
    for word in range(word_count):
        first = words.index(word) if word in words else -1
        holders = [window for window in windows if first in window]
        best = max(holders, key=lambda window: min(first - window[0], window[-1] - first), default=None)
        expected.append("O" if best is None else f"{best[0]}:{first}")
    word_ids = [[None, *(words[piece] for piece in window), None] for window in windows]
    predictions = [["CLS", *(f"{window[0]}:{piece}" for piece in window), "SEP"] for window in windows]
    assert label_words(word_ids, predictions, word_count) == expected


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(1, 4))), st.booleans())
def test_labels_survive_the_way_to_pieces_and_back(words, first_only):
    names = ["O", "B-X", "I-X", "E-X", "S-X"]
    word_ids = [None, *(word for word, (_, size) in enumerate(words) for _ in range(size)), None]
    pieces = label_pieces(word_ids, [label for label, _ in words], names, first_only=first_only)
    assert label_words(word_ids, pieces, len(words), names) == [names[label] for label, _ in words]


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (label_pieces, ([0, 1], ["O"]), "number of words is 1"),
        (label_pieces, ([-1], ["O"]), "None or a whole number"),
        (label_pieces, ([0.0], ["O"]), "None or a whole number"),
        (label_pieces, ([None, 0, None, 0], ["O"]), "sentence pair"),
        (label_pieces, ([0, 1, 0], ["O", "O"]), "sentence pair"),
        (label_pieces, ([0], "O"), "labels must be a list"),
        (label_pieces, ([0], [1]), "id 1, which has no name"),
        (label_pieces, ([0], ["B-LOC"], NAMES), "'B-LOC' is not in names"),
        (label_pieces, ([0, 0], [1], ["O", "B-PER"]), "later pieces need 'I-PER'"),
        (label_pieces, ([0], [0], {"O": 0}), "as id2label does"),
        (label_words, ([0], [-1], 1, NAMES), "id -1, which has no name"),
        (label_words, ([0], np.zeros((1, 3)), 1, NAMES), "argmax"),
        (label_words, ([0, 1], [0], 2, NAMES), "word_ids has 2, predictions has 1"),
        (label_words, ([[0], [1]], [[0]], 2, NAMES), "numbers of windows differ"),
        (label_words, ([[0], [1]], [0, 0], 2, NAMES), "predictions needs a row for each window"),
        (label_words, ([[1], [0]], [[0], [0]], 2, NAMES), "in its order"),
        (label_words, ([0], ["O"], ["Ana"]), "word_count must be"),
        (one_sequence, ([0], [0, 1], 0), "numbers of tokens differ"),
        (one_sequence, ([0], [0], 2), "0 or 1"),
    ],
)
def test_bad_labels_are_refused(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)


# Answers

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
    found = best_answer("Ana", [1, 9, 9, 9], [1, 9, 9, 9], offsets, [0, None, 1, None], context_sequence=0)
    assert found == Answer("Ana", 0, 3, 2)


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
    found = answer(start_logits=[0, 0, 0, 1, 0, 0, 5], no_answer_threshold=0, no_answer_token=-1)
    assert found == Answer("", 0, 0, 5)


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
        own = [(edges[n], edges[n + 1]) for n in range(first, min(first + width, len(tokens)))]
        after = draw(st.integers(1, 2))
        offsets = [(0, 0), (0, 99), (0, 0), *own] + [(0, 0)] * after
        logits = st.lists(logit, min_size=len(offsets), max_size=len(offsets))
        windows.append(
            (draw(logits), draw(logits), offsets, [None, 0, None] + [1] * len(own) + [None] * after)
        )
    return "".join(tokens), windows


@given(questions(), st.integers(1, 14), st.sampled_from([None, -3, 0, 1.5]))
def test_answers_agree_with_trying_every_span(question, max_tokens, threshold):
    context, windows = question
    expected = ("", -math.inf)
    for starts, ends, offsets, sequences in windows:
        usable = [n for n, (a, b) in enumerate(offsets) if sequences[n] == 1 and context[a:b].strip()]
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
    found = best_answer(context, *rows, max_tokens=max_tokens, no_answer_threshold=threshold)
    assert (found.text, found.score) == expected
    assert context[found.start : found.end] == found.text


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


def test_the_file_works_alone_with_only_numpy(tmp_path):
    shutil.copy(model_output.__file__, tmp_path)
    (tmp_path / "numpy").symlink_to(Path(np.__file__).parent)
    program = f"""
import importlib.util
from model_output import *
print(importlib.util.find_spec("scoring"), importlib.util.find_spec("pytest"))
print(label_words([0, 0], label_pieces([0, 0], ["B-PER"]), 1), best_answer(**{WINDOW}).text)
"""
    # These flags leave only the standard library and the current folder on the path.
    command = [sys.executable, "-S", "-E", "-c", program]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["None None", "['B-PER'] Ana met Bo"], done.stderr


def test_the_documented_calls_give_what_the_page_shows():
    failed, tried = doctest.testfile("../../docs/models.md", encoding="utf-8")
    assert tried and not failed
