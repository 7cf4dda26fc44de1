"""The quick way through a plain run gives what the reader of records gives, or leaves the run to it."""

import random

import pytest

from scoring import Refusal
from scoring.tasks.numeric import plain_runs
from tests.library.helpers import file, scorer

ROWS = [f"item-{number},{random.Random(number).gauss(0, 9):.4f}\n" for number in range(1200)]
TRUTH = "id,score\n" + "".join(ROWS)
PLAIN = [
    TRUTH,
    TRUTH.rstrip().replace(",", "\t").replace("\n", "\r\n"),
    "".join(random.Random(0).sample(ROWS, len(ROWS))),
]
LAST_ROWS = [
    "",
    ROWS[0],
    "item-1199,nan\n",
    "item-1199,\n",
    "ITEM-1199,1\n",
    "item-1199,1,5\n",
    "item-1199,1e999\n",
]


def outcome(checker, run):
    notices = []
    try:
        return checker.read(file(run), notices).tolist(), notices
    except Refusal as refusal:
        return str(refusal)


@pytest.mark.parametrize(
    "run", [*PLAIN, "My run\n" + TRUTH, *(TRUTH.replace(ROWS[-1], row) for row in LAST_ROWS)], ids=range(11)
)
def test_both_ways_agree(run, monkeypatch):
    checker = scorer("number", TRUTH).checker
    is_quick = plain_runs.read(run, checker.task.read_input(TRUTH), checker.task.reader) is not None
    quickly = outcome(checker, run)
    monkeypatch.setattr(plain_runs, "read", lambda *_: None)
    assert (is_quick, quickly) == (run in PLAIN, outcome(checker, run))
