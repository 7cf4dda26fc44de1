"""Japanese BLEU takes MeCab if it is installed, and a corpus then keeps what it took."""

import pytest

from scoring.tasks.mt import Translation
from scoring.tasks.segments import mecab
from submissions.domain.corrections import upgrading
from submissions.domain.datasets import editions, scorers
from submissions.domain.datasets.sources import Sources
from submissions.domain.runs import scoring_queue
from submissions.exchange import kit
from submissions.models import Run, Split
from tests.library.helpers import score
from tests.library.segments.test_mecab import SENTENCES, text
from tests.site.datasets.cases import corpus_of
from tests.site.people import Participant

TRUTH = text(SENTENCES["ja"])
RUN = TRUTH.replace("出発", "出航")


@pytest.fixture
def install(monkeypatch):
    def install(is_installed):
        monkeypatch.setattr(mecab, "is_installed", lambda _name: is_installed)
        scorers.make_room()

    return install


@pytest.fixture
def load_japanese(load, tmp_path):
    (tmp_path / "source.txt").write_text("one\ntwo\nthree\n")
    return lambda truth=TRUTH: (
        load(truth=truth, corpus=corpus_of("mt", input="source.txt", language="ja")).bakeoff
    )


def scored_run(bakeoff):
    Participant("ann", bakeoff).upload(RUN.encode())
    scoring_queue.score(Run.objects.get().pk)
    return Run.objects.get()


def test_characters_stay_through_an_upgrade_and_a_correction(
    load_japanese, install, monkeypatch, client, clock
):
    install(False)
    bakeoff = load_japanese()
    corpus = bakeoff.corpora.get()
    install(True)

    by_characters = score("mt", TRUTH, RUN, tokenize="char").metrics
    assert scored_run(bakeoff).scores.get().metrics == by_characters
    assert 'tokenize="char"' in kit._task_arguments(corpus, Split.TEST)

    monkeypatch.setattr(Translation, "version", 99)
    upgrading.upgrade_outdated(print)
    upgraded = bakeoff.corpora.get().edition(Split.TEST)
    assert ("version:99" in upgraded.signature, "tokenize:char" in upgraded.signature) == (True, True)

    new = Sources("mt", "ja", "", {}, Sources.of(upgraded).files)
    assert "tokenize:ja-mecab" in new.make_scorer().signature
    assert "tokenize:char" in editions.as_correction(corpus, Split.DEVELOPMENT, new).make_scorer().signature
    clock.to("results_public")
    assert "BLEU (char)" in client.get("/b/spring/results/mt/news/closed/").text


def test_a_worker_without_mecab_does_not_score_with_characters(load_japanese, install):
    bakeoff = load_japanese()
    install(False)

    run = scored_run(bakeoff)

    assert not run.scores.exists()
    assert "needs MeCab" in run.error
