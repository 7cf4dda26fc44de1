"""Answers that are given away by being shown: references, and the lines of a task that says no more."""

import pickle
from random import Random

import pytest

from scoring.exposure import Search, Secret
from scoring.formats.text import Text
from scoring.tasks import make_task
from scoring.tasks.base import Release, Task, TestSet
from tests.library.exposure.leaks import as_json_lines, as_lines, phrases, share
from tests.library.helpers import file

SOURCES = phrases(seed=1)
REFERENCES = phrases(seed=2)
PAIRS = list(zip(SOURCES, REFERENCES, strict=True))


def translation_share(other, sources=SOURCES, references=REFERENCES):
    return share("mt", as_lines(references), other, input=as_lines(sources))


@pytest.mark.parametrize(
    "other",
    [
        as_lines(REFERENCES[::-1]).upper(),
        as_lines(PAIRS, "{}\t{}") + as_lines(phrases(1000, seed=3)),
        as_json_lines({"translation": {"de": source, "en": reference}} for source, reference in PAIRS),
        "<doc>" + as_lines(REFERENCES, "<seg>{}</seg>") + "</doc>",
        ". ".join(REFERENCES),
    ],
    ids=["the reverse direction's source", "training data", "records", "XML", "a paragraph"],
)
def test_references_are_seen(other):
    assert translation_share(other) == 1


def test_any_reference_counts():
    truths = [as_lines(phrases(seed=4)), as_lines(REFERENCES)]
    assert share("mt", truths, as_lines(REFERENCES[:45]), input=as_lines(SOURCES)) == 0.75


@pytest.mark.parametrize("layout", ["{1}", "{0}\t{1}"])
def test_an_input_that_has_the_references_holds_them(layout):
    provided = as_lines(PAIRS[::-1], layout)
    task = make_task("mt")
    test_set = TestSet([Text("truth", as_lines(REFERENCES))], input=Text("input", provided))
    assert Search({1: Secret.of(task, test_set, Release(provided))}).leaks(file(provided)) == {1: 1}


@pytest.mark.parametrize(
    "sources",
    [
        [reference if row % 5 else reference[1:] for row, reference in enumerate(REFERENCES)],
        [reference.title() for reference in REFERENCES],
        [f"{source}. {reference}. {source}" for source, reference in PAIRS],
    ],
    ids=["mostly correct already", "wrong only in case", "passages"],
)
def test_a_source_that_is_close_to_the_reference_holds_nothing(sources):
    assert not translation_share(as_lines(sources), sources)
    assert not translation_share(as_lines(sources[1:]), sources)
    assert translation_share(as_lines(REFERENCES[::-1]), sources) == 1


def test_single_words_are_seen_in_order_or_beside_their_sources_but_not_in_a_word_list():
    sources, words = phrases(seed=1, words=1), phrases(seed=2, words=1)
    pairs = sorted(zip(sources, words, strict=True))
    assert translation_share(as_lines(["first", *words]), sources, words) == 1
    assert translation_share(as_lines(pairs, "{} {}"), sources, words) == 1
    assert not translation_share(as_lines(sorted(words + phrases(seed=3, words=1))), sources, words)


def test_a_task_that_says_nothing_hides_its_lines(monkeypatch):
    task = make_task("mt")
    monkeypatch.setattr(type(task), "hides", Task.hides)

    def share_of(lines, other):
        secret = Secret.of(task, TestSet([Text("truth", as_lines(lines))]), Release(as_lines(SOURCES)))
        return Search({1: pickle.loads(pickle.dumps(secret))}).leaks(file(other)).get(1, 0)

    labelled = [f"{source}\t{row % 2}" for row, source in enumerate(SOURCES)]
    votes = Random(0).choices(["yes", "no"], k=5300)
    assert share_of(labelled, as_lines(["text,label", *labelled[::-1]]).encode("utf-16")) == 1
    assert not share_of(labelled, as_lines(SOURCES))
    assert share_of(votes[:300], as_lines(votes)) == 1
    assert not share_of(votes[:300], as_lines(votes[300:]))
    assert not share_of(sorted(votes[:300]), as_lines(sorted(votes[300:])))
