"""The input is a function of the released fields alone."""

import json
import random
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import Refusal, Scorer, make_task
from scoring.formats import records, squad
from scoring.formats.records.new_ids import is_new_id
from scoring.tasks.base import Release
from scoring.tasks.items import keys, predictors
from tests.library.helpers import bakeoff, file, scorer

SORTED = ["neg"] * 30 + ["pos"] * 30


def table(labels, id="{number}", order=None, text="Note {number} here"):
    items = [
        (id.format(number=number, label=label), text.format(number=number), label)
        for number, label in enumerate(labels)
    ]
    return "id,text,label\n" + "".join(",".join(items[row]) + "\n" for row in order or range(len(items)))


def shuffled(values, seed=0):
    return random.Random(seed).sample(list(values), len(values))


def label_truth(items):
    return "".join(
        json.dumps({"id": f"i{number}", "text": text, "label": answer, "note": note}) + "\n"
        for number, (text, answer, note) in enumerate(items)
    )


def flat_questions(items):
    return label_truth(items).replace('"text"', '"question"').replace('"label"', '"answer"')


def nested_questions(items):
    qas = [
        {"id": f"i{number}", "question": text, "answers": [{"text": answer}] * (answer != "a"), "note": note}
        for number, (text, answer, note) in enumerate(items)
    ]
    return json.dumps({"data": [{"title": "t", "paragraphs": [{"context": "c", "qas": qas}]}]})


@pytest.mark.parametrize(
    ("task", "write", "options"),
    [
        ("label", label_truth, {"release": "text"}),
        ("qa", flat_questions, {"release": "question"}),
        ("qa", nested_questions, {}),
    ],
)
@given(
    st.lists(st.text("xy z", min_size=1, max_size=3), min_size=30, max_size=40),
    st.randoms(use_true_random=True),
)
def test_answers_and_unreleased_fields_change_only_whether_it_is_rekeyed(task, write, options, texts, rng):
    inputs = {False: set(), True: set()}
    for arrange in (list, list, sorted, sorted):
        answers = arrange(rng.choices("abc", k=len(texts)))
        notes = [f"{answer}{rng.random()}" for answer in answers]
        release = scorer(task, write(zip(texts, answers, notes, strict=True)), **options).release
        inputs[bool(release.keys)].add(release.input)
    assert len(inputs[False]) <= 1
    assert len(inputs[True]) == 1


@pytest.mark.parametrize(
    "truth",
    [
        table(SORTED),
        table(SORTED, order=shuffled(range(60))),
        table(["a", "b", "c"] * 20),
        table(["a", "a", "b", "b"] * 15),
        table(shuffled(SORTED), id="{label}_{number}"),
        table(shuffled(SORTED), id="{number}_{label}"),
        table(shuffled("01" * 30), id="{number}_{label}_{number}"),
    ],
    ids=["sorted", "ids in order", "cycle", "pairs", "prefix", "suffix", "middle"],
)
def test_a_telling_order_or_id_is_replaced(truth):
    prepared = scorer("label", truth)
    ids, texts = records.read(prepared.input).columns
    assert ids == sorted(keys.stems([texts])) == keys.stems([texts])
    assert sorted(texts) == sorted(records.read(truth).columns[1])


def test_an_input_that_the_organizer_provides_is_rekeyed_too():
    provided = "id\ttitle\tbody\n" + "".join(
        f"{number}\tT{number * 7 % 60}x\tBody {number}\n" for number in range(60)
    )
    prepared = scorer("label", table(SORTED, order=shuffled(range(60))), input=provided)
    released = records.read(prepared.input)
    assert released.header == ["id", "title", "body"]
    rows = [f"{id},{SORTED[int(body[5:])]}\n" for id, _title, body in zip(*released.columns, strict=True)]
    assert prepared.score([file("".join(rows))])[0].metrics["accuracy"] == 1
    assert all(map(is_new_id, released.columns[0]))


def test_few_innocent_truths_are_rekeyed():
    truths = [table(random.Random(seed).choices("abc", [6, 3, 1], k=100)) for seed in range(300)]
    assert sum(bool(scorer("label", truth).release.keys) for truth in truths) <= 6


def test_the_test_of_runs_has_the_moments_of_all_permutations():
    classes = [0, 0, 0, 1, 1, 2, 2]
    counts = [np.count_nonzero(np.diff(order) == 0) for order in permutations(classes)]
    distance = (4 - np.mean(counts) - 0.5) / np.std(counts)
    agreement = predictors.neighbours(np.array(classes))
    assert agreement.by_chance * 6 == pytest.approx(np.mean(counts))
    assert agreement.p == pytest.approx(2 * predictors.NormalDist().cdf(-distance))


def test_a_scorer_takes_either_ids_and_a_teams_check_only_the_new_ones():
    truth = table(SORTED)
    prepared = scorer("label", truth)
    later_truth = prepared.task.truth_with_keys(file(truth).decode(), prepared.release.keys)
    assert [
        result.metrics["accuracy"]
        for result in scorer("label", truth).score([file(truth), file(later_truth)])
    ] == [1, 1]
    assert prepared.checker.check(file(later_truth)) == []
    with pytest.raises(Refusal, match="ids of its own"):
        prepared.checker.check(file(truth))
    later = scorer("label", later_truth)
    assert (later.signature, later.input) == (prepared.signature, prepared.input)


def test_a_truth_without_ids_is_handed_out_with_the_new_ones():
    truth = "word,label\n" + "".join(f"w{number * 7 % 60},{label}\n" for number, label in enumerate(SORTED))
    prepared = scorer("label", truth, id="none", release="word")
    later_truth = prepared.task.truth_with_keys(file(truth).decode(), prepared.release.keys)
    later = scorer("label", later_truth, id="none", release="word")
    assert (later.signature, later.input) == (prepared.signature, prepared.input)


def test_squad_ids_that_tell_unanswerable_questions_apart_are_replaced():
    answers = shuffled("ab" * 30)
    truth = nested_questions((f"Q{number * 7 % 60}?", answer, "") for number, answer in enumerate(answers))
    for number, answer in enumerate(answers):
        truth = truth.replace(
            f'"i{number}"', f'"{"5a" if answer == "a" else "56"}{keys.digest(str(number)) * 2}"'
        )
    prepared = scorer("qa", truth)
    later = squad.read(prepared.task.truth_with_keys(file(truth).decode(), prepared.release.keys))
    assert sorted(question.id for question in later) == [
        question.id for question in squad.read(prepared.input, with_answers=False)
    ]
    run = json.dumps({question.id: "".join(question.answers) for question in later})
    assert prepared.score([file(run)])[0].metrics["f1"] == 1


def test_equal_items_get_suffixes_that_do_not_follow_the_truth():
    new_ids = scorer("label", table(SORTED, text="Same")).release.keys.values()
    suffixes = [int(id.partition("-")[2]) for id in new_ids]
    assert sorted(suffixes) == list(range(1, 61))
    assert abs(np.corrcoef(suffixes, range(60))[0, 1]) < 0.3


def test_a_correction_keeps_the_decision_and_the_ids():
    def corrected(truth, earlier):
        return Scorer(make_task("label"), file(truth), earlier=earlier).release

    first = scorer("label", table(SORTED)).release
    mended = corrected(table(shuffled(SORTED)).replace("Note 7 here", "Note seven"), first)
    assert mended.keys == first.keys

    innocent = scorer("label", table(shuffled(SORTED))).release
    resorted = corrected(table(shuffled(SORTED), order=list(np.argsort(shuffled(SORTED)))), innocent)
    ids = records.read(resorted.input).columns[0]
    assert (resorted.keys, ids) == ({}, sorted(map(str, range(60)), key=keys.digest))


def test_a_correction_cannot_reorder_items_that_join_by_position():
    earlier = scorer("label", "text,label\nA b,x\nC d,y\n").release
    with pytest.raises(Refusal, match="another order"):
        _input = Scorer(make_task("label"), file("text,label\nC d,y\nA b,x\n"), earlier=earlier).input


def test_a_telling_input_that_teams_have_stays_and_is_pointed_out():
    released = "id,text\r\n" + "".join(f"{number},Note {number} here\r\n" for number in range(60))
    release = Scorer(make_task("label"), file(table(SORTED)), earlier=Release(released)).release
    assert release.input == released
    assert "gives answers away" in release.warnings[0]


def with_field(values, labels):
    return "id,field,label\n" + "".join(
        f"{number},{pair[0]},{pair[1]}\n" for number, pair in enumerate(zip(values, labels, strict=True))
    )


def test_a_released_field_that_predicts_the_answers_is_pointed_out():
    rng = random.Random(1)
    scores = [round(rng.random(), 3) for _ in range(400)]
    labels = ["pos" if score > 0.5 else "neg" for score in scores]
    votes = [label if rng.random() < 0.8 else rng.choice(["pos", "neg"]) for label in labels]
    for values in (scores, votes):
        [warning] = scorer("label", with_field(values, labels), release="field").release.warnings
        assert "“field” predicts the answers" in warning
    assert scorer("label", with_field(shuffled(scores), labels)).release.warnings == []
    with pytest.raises(Refusal, match="release=field"):
        _input = scorer("label", with_field(scores, labels)).input
    with pytest.raises(Refusal, match="holds the true answers"):
        _input = scorer("label", with_field(labels, labels), release="field").input


def test_ids_that_spell_the_answers_are_not_released_alone():
    truth = "id,label\n" + "".join(f"{label}_{number},{label}\n" for number, label in enumerate(SORTED))
    with pytest.raises(Refusal, match="spell out the answers"):
        _input = scorer("label", truth).input
    assert scorer("label", truth, release="id").release.warnings


def test_afrisenti_as_published_gives_nothing_away(data):
    path = data / "recent/afrisenti/pcm_test.tsv"
    _ids, tweets, labels = records.read(path.read_text()).columns
    label_of = dict(zip(tweets, labels, strict=True))
    released = records.read(bakeoff("convert", path, "--to", "input", "--task", "label").stdout)
    order = np.unique([label_of[tweet] for tweet in released.columns[1]], return_inverse=True)[1]
    assert predictors.neighbours(order).strength < 0.05
    assert not any(id.startswith("pcm") for id in released.columns[0])
