import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.model_output import IGNORED, label_pieces, label_words, one_sequence
from tests.library.helpers import columns, score
from tests.library.model_output.tensor import Tensor

NAMES = ["O", "B-PER", "I-PER"]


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
