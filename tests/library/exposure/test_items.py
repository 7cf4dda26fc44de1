"""Labels and answers beside their texts or ids."""

import json
import tracemalloc
from random import Random

import pytest

from tests.library.exposure.leaks import LABELS, as_json_lines, as_lines, as_table, items, phrases, share

TEST = items()
TRUTH = as_table(TEST)
OTHERS = items(1000, seed=1)
SORTED = [
    (str(row), text, label) for row, (_, text, label) in enumerate(sorted(TEST, key=lambda item: item[2]))
]
SKEWED = (95, 4, 1)
QUESTIONS = list(zip(range(60), phrases(seed=1), phrases(seed=2, words=2), strict=True))


def translated(rows):
    return [(id, text, label) for (id, _, label), text in zip(rows, phrases(len(rows), seed=9), strict=True)]


def squad(questions):
    paragraphs = [
        {"context": f"{answer} is it", "qas": [{"id": id, "question": asked, "answers": [{"text": answer}]}]}
        for id, asked, answer in questions
    ]
    return json.dumps({"data": [{"paragraphs": paragraphs}]})


HOLDING = {
    "without ids": as_lines(TEST[::-1], "{2}\t{1}"),
    "without texts": as_lines(TEST[::-1], "{0};{2}"),
    "labels alone": as_lines(TEST, "{2}"),
    "numbered labels": as_json_lines({"sentence": text, "y": LABELS.index(label)} for _, text, label in TEST),
    "an object": json.dumps({id: label for id, _, label in TEST}, indent=2),
    "before other items": as_table(TEST + OTHERS),
    "a translation": as_table(translated(TEST)),
    "a Markdown table": "# Examples\n\nSee, below.\n\n" + as_lines(TEST, "| {1} | {2} | a note |"),
    "prose": "Some examples.\n" + as_lines(TEST, "- We read “{1}” as {2}."),
    "fastText": as_lines(TEST, "__label__{2} {1}"),
    "XML": "<all>" + as_lines(TEST, '<item label="{2}">{1}</item>') + "</all>",
}


@pytest.mark.parametrize("layout", HOLDING)
def test_labels_are_seen(layout):
    assert share("label", TRUTH, HOLDING[layout]) == 1


def test_over_half_is_a_leak():
    assert share("label", TRUTH, as_table(OTHERS + TEST[:110])) == 0.55
    assert not share("label", TRUTH, as_table(OTHERS + TEST[:100]))


def test_a_sorted_truth_is_seen_under_either_ids():
    def under_new_ids(release):
        return as_lines([(release.keys[id], label) for id, _, label in SORTED], "{},{}")

    assert share("label", as_table(SORTED), under_new_ids) == 1
    assert share("label", as_table(SORTED), as_lines(SORTED, "{0},{2}")) == 1


def test_the_texts_may_come_from_a_provided_input():
    truth = "id,label\n" + as_lines(TEST, "{0},{2}")
    provided = "id,text\n" + as_lines(TEST[::-1], "{0},{1}")
    assert share("label", truth, as_lines(TEST, "{1}\t{2}"), input=provided) == 1


@pytest.mark.parametrize("seed", range(1, 6))
@pytest.mark.parametrize("count", [6, 30, 300])
@pytest.mark.parametrize("weights", [None, (1, 1, 0), SKEWED])
def test_ids_that_coincide_hold_nothing(seed, count, weights):
    assert not share("label", as_table(items(count, 0, weights)), as_table(items(2 * count, seed, weights)))


def test_files_in_the_same_kind_of_order_hold_nothing():
    assert not share("label", as_table(SORTED), as_table(translated(SORTED)))
    taking_turns = [(id, text, LABELS[int(id) % 3]) for id, text, _ in TEST]
    assert not share("label", as_table(taking_turns), as_table(translated(taking_turns)))


def test_the_same_texts_without_their_labels_hold_nothing():
    skewed = items(weights=SKEWED)
    random = Random(0)
    related = [
        (id, text, label if random.random() < 0.3 else random.choice(LABELS)) for id, text, label in TEST
    ]
    assert not share("label", TRUTH, lambda release: release.input)
    assert not share("label", TRUTH, as_table(related))
    assert not share("label", as_table(skewed), as_lines(skewed, "{},{},positive"))


def test_a_list_of_choices_holds_nothing():
    wrong = phrases(seed=3, words=2)
    rows = [
        (id, asked, *((answer, wrong[id]) if id % 5 < 3 else (wrong[id], answer)))
        for id, asked, answer in QUESTIONS
    ]
    assert not share("qa", squad(QUESTIONS), as_lines(rows, "{},{},{},{}"))


@pytest.mark.parametrize(
    "other",
    [
        squad((id + 100, asked, answer) for id, asked, answer in QUESTIONS),
        json.dumps({id: answer for id, _, answer in QUESTIONS}),
        as_json_lines(
            {"question": asked, "answers": {"text": [answer] * 2}} for _, asked, answer in QUESTIONS
        ),
        as_lines(QUESTIONS, "Q: {1}?\nA: {2}\n"),
    ],
    ids=["other ids", "a run", "records", "prose"],
)
def test_answers_to_questions_are_seen(other):
    assert share("qa", squad(QUESTIONS), other) == 1


def test_a_file_of_one_line_takes_memory_by_its_length():
    many = items(2000)
    one_line = " ".join(text for _, text, _ in many)
    tracemalloc.start()
    try:
        assert not share("label", as_table(many), one_line)
        _held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 40 * 2**20


def test_a_passage_holds_no_answer():
    assert not share("qa", squad(QUESTIONS), lambda release: release.input)
    assert not share("qa", squad(QUESTIONS), as_lines(QUESTIONS, "{0}\t{1}\t{2} is it"))
