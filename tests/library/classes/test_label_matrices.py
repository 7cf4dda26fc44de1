import io

import numpy as np
import pytest

from tests.library.helpers import refusal, score

MATRIX = np.array([[1, 0, 0], [0, 1, 1], [0, 0, 1], [1, 1, 0]])
IDS = ["a1", "a2", "a3", "a4"]
# As GoEmotions has them: the text, the numbers of the labels, and the id.
TRUTH = "so cross\t0\ta1\noh my\t1,2\ta2\nhow nice\t2\ta3\ngo away\t0,1\ta4\n"


def saved(**settings):
    text = io.StringIO()
    np.savetxt(text, MATRIX, **settings)
    return text.getvalue()


def after(ids, rows):
    return "".join(f"{id},{row}\n" for id, row in zip(ids, rows, strict=True))


ROWS = saved(fmt="%d", delimiter=",").splitlines()


@pytest.mark.parametrize(
    "run",
    [
        saved(),
        saved(fmt="%d"),
        saved(fmt="%d", delimiter=","),
        str(MATRIX.tolist()),
        "0,1,2\n" + saved(fmt="%d", delimiter=","),
        ",0,1,2\n" + after(range(4), ROWS),
    ],
)
def test_a_matrix_for_a_truth_of_lists_in_a_numbered_column(run):
    assert score("multilabel", TRUTH, run, answer=2, id="none", release=1).metrics["exact_match"] == 1


@pytest.mark.parametrize(
    "run",
    [
        after(IDS, ROWS),
        "id,0,1,2\n" + after(IDS, ROWS),
        "id,labels\n" + after(IDS, MATRIX > 0),
        "id,labels\n" + after(IDS, ['"(0,)"', '"(1, 2)"', '"(2,)"', '"(0, 1)"']),
    ],
)
def test_numbered_labels_with_ids(run):
    assert score("multilabel", TRUTH, run, answer=2, id=3).metrics["exact_match"] == 1


def test_numpys_header_is_no_part_of_the_first_label():
    truth = "anger,fear,joy\n" + saved(fmt="%d", delimiter=",")
    assert score("multilabel", truth, saved(delimiter=",", header="anger,fear,joy")).metrics["macro_f1"] == 1


def test_a_printed_dict_of_probabilities_is_refused():
    run = "id,labels\n" + after(IDS, ['"{0: 0.9, 1: 0.2, 2: 0.1}"'] * 4)
    assert "not among the classes" in refusal("multilabel", TRUTH, run, answer=2, id=3).cause
