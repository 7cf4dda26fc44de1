"""Long texts are scored in blocks, so the memory that a run takes does not grow with their product."""

import json
import random
import tracemalloc

import pytest

from scoring import limits
from tests.library.helpers import file, scorer
from tests.library.test_qa import squad

MEGABYTE = 2**20
LONGEST = limits.LINE_CHARACTERS


def with_peak(work):
    """Its outcome, and the megabytes that it took beyond those."""
    tracemalloc.start()
    try:
        outcome = work()
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    return outcome, (peak - held) / MEGABYTE


def scored_with_peak(task, truth, run):
    prepared, run = scorer(task, truth), file(run)
    return with_peak(lambda: prepared.tally(run, []))


def summaries(count, seed):
    """Of 2,400 words, as frequent as Zipf's law has them."""
    rng = random.Random(seed)
    words, weights = zip(*((f"w{rank}", 1 / rank) for rank in range(1, 5000)), strict=True)
    sentences = [" ".join(rng.choices(words, weights, k=24)) for _ in range(300)]
    return "\n".join(" <n> ".join(rng.sample(sentences, 100)) for _ in range(count))


def test_long_references_are_prepared_in_blocks(monkeypatch):
    monkeypatch.setattr("scoring.tasks.sum.BLOCK_CHARACTERS", 2**16)
    truth = summaries(40, seed=1)
    scorer("sum", "Its imports come first.")
    _prepared, peak = with_peak(lambda: scorer("sum", truth))
    assert peak < 5


def test_long_summaries():
    _tally, peak = scored_with_peak("sum", summaries(40, seed=1), summaries(40, seed=2))
    assert peak < 20


@pytest.mark.parametrize(
    "summary",
    ["a " * 12_000 + "<n> b", "a<n>" * 6000, "".join(map(chr, range(0x4E00, 0x9E00))) + "<n>b"],
    ids=["one word", "short sentences", "distinct words"],
)
def test_one_enormous_summary(summary):
    tally, peak = scored_with_peak("sum", summary, summary)
    assert tally.tolist() == [[1] * 13]
    assert peak < 40


def test_the_longest_line_against_many_references():
    line = "a b " * (LONGEST // 4)
    tally, peak = scored_with_peak("mt", [line] * 30, line)
    assert tally[0, 2:6].tolist() == [LONGEST // 2 - order for order in range(4)]
    assert peak < 20


@pytest.mark.parametrize("task", ["mt", "sum", "transcript"])
def test_a_run_of_the_longest_lines(task):
    run = ("a b " * (LONGEST // 4) + "\n") * 100
    _tally, peak = scored_with_peak(task, "a b c d\n" * 100, run)
    assert peak < 8 * len(run) / MEGABYTE


@pytest.mark.parametrize(
    ("piece", "f1"), [("ab cd ", 4 / 2_000_002), ("abcdef", 0)], ids=["words", "one word"]
)
def test_one_enormous_answer(piece, f1):
    run = json.dumps({"q0": piece * 1_000_000})
    tally, peak = scored_with_peak("qa", squad(["cd ab"]), run)
    assert tally.tolist() == [[1, pytest.approx(f1), 0]]
    assert peak < 8 * len(run) / MEGABYTE
