"""Which units are live, and that a correction does not move them."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from scoring import Refusal, Scorer, Share, make_task
from scoring.stats import shares
from tests.library.helpers import file, scorer
from tests.library.shares.corpora import CORPORA, Corpus, characters, entities, label, words

LIVE = Share(0.3, "secret", is_live=True)
SENTENCES = [f"{characters(unit)[:3]} {characters(unit)[3:]}" for unit in range(200)]


def live_of(whole, units, share=LIVE):
    return {units[row] for row in whole.part(share).chosen_rows}


def segmentation(sentences):
    return scorer("ws", "\n".join(sentences))


def sides(sentences, share=LIVE):
    return shares.live_rows(share, segmentation(sentences).named_rows()).tolist()


@pytest.mark.parametrize("corpus", CORPORA, ids=str)
def test_a_unit_stays_when_answers_change_and_other_units_move_come_and_go(corpus):
    before = range(150)
    groups = [range(first, first + 3) for first in range(21, 180, 3)]  # They may be documents.
    Random(0).shuffle(groups)
    after = [unit for group in groups for unit in group]
    common = set(before) & set(after)
    first = corpus.scorer(before)
    corrected = corpus.scorer(after, seed=1, earlier=replace(first.release, input=""))
    assert live_of(first, before) & common == live_of(corrected, after) & common


def test_the_share_follows_the_seed_and_is_close_to_the_fraction():
    rows = shares.Rows([f"unit {number}" for number in range(10_000)])
    first, second = (shares.live_rows(replace(LIVE, seed=seed), rows) for seed in ("a", "b"))
    assert first.mean() == pytest.approx(0.3, abs=0.015)
    assert (first & second).mean() == pytest.approx(0.09, abs=0.01)


def test_a_stored_seed_keeps_its_share_in_every_release():
    rows = shares.Rows(list("abcdefghijaaaaa"))
    assert np.flatnonzero(shares.live_rows(LIVE, rows)).tolist() == [0, 2, 3, 5, 9, 14]


def test_a_new_seed_comes_close_on_few_units():
    test_sets = [segmentation(SENTENCES[:70]).named_rows(), segmentation(SENTENCES[70:]).named_rows()]
    seeds = {shares.new_seed(0.3, test_sets) for _ in range(5)}
    assert len(seeds) == 5
    for seed in seeds:
        live = [len(shares.chosen_rows(replace(LIVE, seed=seed), rows)) for rows in test_sets]
        assert live == pytest.approx([21, 39], abs=3)


def test_equal_texts_are_drawn_one_by_one():
    assert 40 < sum(sides(["甲 乙"] * 200)) < 80


def test_documents_stay_whole_and_stay_the_units():
    whole = Corpus("ner", entities, document_mark="-DOCSTART-\tO\n\n").scorer(range(120))
    live, rest = whole.part(LIVE), whole.part(LIVE.rest)
    assert set(np.bincount(live.chosen_rows // 3)) == {0, 3}
    assert (live.unit, rest.unit, live.units + rest.units) == ("document", "document", 40)


def test_a_document_stays_when_its_sentences_are_split_anew():
    texts = [characters(unit) for unit in range(100)]
    joined = shares.Rows(texts, np.arange(100), is_running_text=True)
    halves = [half for text in texts for half in (text[:2], text[2:])]
    split = shares.Rows(halves, np.arange(200) // 2, is_running_text=True)
    assert (shares.live_rows(LIVE, joined).repeat(2) == shares.live_rows(LIVE, split)).all()


def test_parallel_corpora_share_their_positions():
    parallel = replace(LIVE, by_position=True)
    first, second = Corpus("ws", words).scorer(range(100)), Corpus("label", label).scorer(range(100, 200))
    assert live_of(first, range(100), parallel) == live_of(second, range(100), parallel)
    assert live_of(first, range(100)) != live_of(second, range(100))


def test_with_their_stored_choices_parallel_corpora_can_drop_a_unit():
    parallel = replace(LIVE, by_position=True)
    for corpus in (Corpus("ws", words), Corpus("label", label)):
        first = corpus.scorer(range(100))
        stored = replace(parallel, earlier=first.choice(parallel))
        corrected = corpus.scorer(range(1, 100))
        assert live_of(corrected, range(1, 100), stored) == live_of(first, range(100), parallel) - {0}


def test_items_with_new_ids_are_known_by_those():
    def truth(order):
        return "id,text,label\n" + "".join(
            f"{row},text {unit},{'ab'[unit < 75]}\n" for row, unit in enumerate(order)
        )

    first = scorer("label", truth(range(150)))
    assert first.release.keys
    order = Random(0).sample(range(150), 140)  # It no longer tells, and the rows are numbered anew.
    corrected = Scorer(make_task("label"), file(truth(order)), earlier=first.release)
    assert live_of(corrected, order) == live_of(first, range(150)) & set(order)
    with_keys = first.task.truth_with_keys(file(truth(range(150))).decode(), first.release.keys)
    assert live_of(scorer("label", with_keys), range(150)) == live_of(first, range(150))


def test_with_the_stored_choice_a_unit_stays_when_its_own_text_is_corrected():
    stored = replace(LIVE, earlier=segmentation(SENTENCES).choice(LIVE))
    corrected = [sentence + "改" * (row % 3 > 0) for row, sentence in enumerate(SENTENCES)]
    assert sides(corrected) != sides(SENTENCES)
    assert sides(corrected, stored) == sides(SENTENCES, stored) == sides(SENTENCES)
    again = replace(LIVE, earlier=segmentation(corrected).choice(stored))
    assert sides(corrected[::-1], again) == sides(SENTENCES)[::-1]


def test_the_stored_choice_follows_sentences_that_are_split_dropped_and_added():
    before = sides(SENTENCES)
    stored = replace(LIVE, earlier=segmentation(SENTENCES).choice(LIVE))
    sentences, expected = [], []
    for row, sentence in enumerate(SENTENCES):
        pieces = {0: sentence.split(), 3: []}.get(row % 6, [sentence])
        sentences += pieces
        expected += [before[row]] * len(pieces)
    added = [f"新 {number}" for number in range(50)]
    assert sides(sentences + added, stored) == expected + sides(added)


def test_correcting_one_of_many_equal_texts_moves_none_of_them():
    equal = ["甲 乙"] * 100
    stored = replace(LIVE, earlier=segmentation(equal).choice(LIVE))
    assert sides(["丙 丁", *equal[1:]], stored) == sides(equal)


@pytest.mark.parametrize("share", [replace(LIVE, fraction=0.05), replace(LIVE, fraction=0.95)])
def test_a_side_that_is_too_small_is_refused_on_both(share):
    for side in (share, share.rest):
        with pytest.raises(Refusal, match=r"of the 200 sentences or items\. .* at least 20"):
            segmentation(SENTENCES).part(side)


def test_too_few_documents_are_refused():
    ids = "".join(f"{row // 50}\n" for row in range(2000))
    with pytest.raises(Refusal, match=r"of the 40 documents\. .* at least 8"):
        scorer("ws", "\n".join(SENTENCES * 10), documents=ids).part(replace(LIVE, fraction=0.1))


@pytest.mark.parametrize(
    "faulty", [{"fraction": 0}, {"fraction": 1}, {"fraction": np.nan}, {"seed": ""}, {"earlier": b"x"}]
)
def test_a_faulty_share_is_refused(faulty):
    with pytest.raises(Refusal):
        replace(LIVE, **faulty)


def test_the_seed_shows_nowhere():
    whole = segmentation(SENTENCES)
    same_units = replace(LIVE, seed="another", earlier=whole.choice(LIVE))
    assert whole.part(same_units).signature == whole.part(LIVE).signature
    assert "secret" not in repr(LIVE)
