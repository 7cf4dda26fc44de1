import gc
import tracemalloc
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np
import pytest

from scoring import Checker, File, Scorer, make_task
from scoring.analysis import Analyst
from scoring.footprint import footprint
from scoring.tasks import BUILT_IN
from scoring.tasks.ws import Segmentation
from tests.library.helpers import file
from tests.library.test_qa import squad


def test_a_text_can_keep_only_what_was_parsed_and_still_be_read():
    source = File("truth", ("河水 " * 100_000).encode("gb18030"))
    text = source.decode("gb18030")
    assert text.parse_once(len) == 300_000
    held = footprint([text, source])
    text.keep_only_parsed(source, "gb18030")
    assert footprint([text, source]) < held - 500_000
    assert text.content == "河水 " * 100_000


def assert_footprint_is_near_what_is_allocated(make, use):
    """The site asks for the footprint before the first use, so it must hold then and after."""
    use(make())  # For its imports.
    tracemalloc.start()
    try:
        prepared = make()
        expected = prepared.footprint()
        use(prepared)
        gc.collect()
        allocated, _peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert [expected, prepared.footprint()] == pytest.approx([allocated] * 2, rel=0.15)


def truth_for(task):
    if task == "qa":
        return file(squad(*([f"answer {number}"] for number in range(1500))))
    if task == "label":
        line = "{0},class{1}\n"
    elif task in ("ner", "joint", "pos"):
        line = "w{0} B-X\nis O\n\n"
    else:
        line = "w{0} is a word{1}.\n"
    return file("".join(line.format(number, number % 3) for number in range(1500)))


def run_for(task):
    return file('{"q0": "answer"}') if task == "qa" else truth_for(task)


@pytest.mark.parametrize("kind", [Scorer, Analyst])
@pytest.mark.parametrize("task", BUILT_IN)
def test_a_scorers_footprint_is_near_what_is_allocated(kind, task):
    truth, run = truth_for(task), run_for(task)
    assert_footprint_is_near_what_is_allocated(
        lambda: kind(make_task(task), truth), lambda prepared: prepared.score([run])
    )


@pytest.mark.parametrize("task", ["ws", "ner", "qa", "mt", "label"])
def test_a_checkers_footprint_is_near_what_is_allocated(task):
    test_input = file(Scorer(make_task(task), truth_for(task)).input)
    run = run_for(task)
    assert_footprint_is_near_what_is_allocated(
        lambda: Checker(make_task(task), test_input), lambda checker: checker.check(run)
    )


@dataclass(slots=True)
class Slotted:
    words: list[str]

    def count(self):
        return len(self.words)


HOLDERS = {
    "lists": lambda words: [[word] for word in words],
    "a counter": Counter,
    "an array of objects": lambda words: np.array(words, dtype=object),
    "a long chain": lambda words: reduce(lambda rest, word: (word, rest), words, None),
    "slots": Slotted,
    "a method": lambda words: Slotted(words).count,
    "a closure": lambda words: lambda: words,
    "a partial": lambda words: partial(len, words),
}


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_the_footprint_counts_what_another_packages_task_keeps(hold):
    class Hoarding(Segmentation):
        def prepare(self, test_set):
            truth = super().prepare(test_set)
            words = [f"word {number}" for number in range(10_000)]
            return replace(truth, answers=(truth.answers, hold(words)))

        def describe(self, answers):
            return super().describe(answers[0])

    assert_footprint_is_near_what_is_allocated(
        lambda: Scorer(Hoarding(), file("a b\n")), lambda prepared: prepared.checker.check(file("a b\n"))
    )


def test_a_view_counts_the_array_that_it_keeps_alive():
    assert footprint(np.zeros(10_000, dtype=np.uint8)[:1]) > 10_000
